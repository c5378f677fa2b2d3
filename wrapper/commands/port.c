#include "wrapper/port/port.h"
#include "wrapper/base/file.h"
#include "wrapper/base/json.h"
#include "wrapper/base/path.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/commands/commands.h"
#include "wrapper/port/verify.h"

static void entries_to_json(struct text *json, const char *key, const struct entries *entries)
{
    json_begin_array(json, key);
    LIST_EACH (const struct entry, entry, entries) {
        json_begin_object(json, NULL);
        json_string(json, "rule", entry->rule);
        json_string(json, "file", entry->file);
        json_number(json, "line", entry->line);
        json_string(json, "edit", entry->words);
        json_end_object(json);
    }
    json_end_array(json);
}

static void print_as_json(const struct project *project, const struct text *patch, bool complete,
                          enum verification verification)
{
    struct text json = {0};
    json_begin_object(&json, NULL);
    json_bool(&json, "complete", complete);
    if (verification == VERIFICATION_NOT_ASKED)
        json_string(&json, "verified", NULL);
    else
        json_bool(&json, "verified", verification == VERIFICATION_PASSED);
    json_bool(&json, "withheld", project->withheld);
    entries_to_json(&json, "edits", &project->made);
    entries_to_json(&json, "manual", &project->left);
    entries_to_json(&json, "notes", &project->notes);
    json_string(&json, "patch", text_string(patch));
    json_end_object(&json);
    print_json(text_string(&json));
}

static const char *describe(const struct entry *entry)
{
    const char *line = entry->line ? str_format(":%u", entry->line) : "";
    return str_format("%s%s%s", entry->file ? str_format("%s%s: ", entry->file, line) : "",
                      entry->words, entry->rule ? str_format(" [%s]", entry->rule) : "");
}

static void print_as_patch(const struct project *project, const struct text *patch)
{
    (void)fwrite(text_string(patch), 1, patch->size, stdout);
    (void)fflush(stdout);
    LIST_EACH (const struct entry, note, &project->notes)
        say("note: %s", describe(note));
    LIST_EACH (const struct entry, entry, &project->left)
        say("%s", describe(entry));
    if (project->withheld)
        say("no patch is printed until that is done, because the patched program could give wrong "
            "results with no error");
    else if (project->left.count)
        say("the port is partial: the items above need manual changes");
}

static void print_conclusion(const struct text *patch, bool complete,
                             enum verification verification)
{
    if (verification == VERIFICATION_PASSED)
        say("the command passed with bare nvcc");
    else if (verification == VERIFICATION_FAILED)
        say_error("the command failed with bare nvcc, so the patch is not enough");
    else if (complete && !patch->size)
        say("there is nothing to port: no logged call needed a lasting repair");
    else if (complete && verification == VERIFICATION_NOT_ASKED)
        say("the patch covers every logged repair, and has not been tried; `nvcc-safe port "
            "--verify "
            "-- COMMAND` builds and tests it");
}

static enum exit_status run(const struct request *request)
{
    const char *build = request_value(request, "--build");
    const bool verifies = request_value(request, "--verify");
    if (verifies != (request->operands.count > 0)) {
        say_error("port: --verify and a command go together, as in `port --verify -- make test`");
        return EXIT_UNUSABLE;
    }
    struct context context;
    if (!subcommand_context(&context))
        return EXIT_UNUSABLE;
    const char *top = file_resolve(system_cwd());
    struct project project = project_open(path_with_slashes(top ? top : system_cwd()));
    struct cache *cache = context_open_cache(&context, CACHE_FOR_USER);
    struct builts builts = {0};
    bool any_logged = false;
    if (!builts_read(&builts, &any_logged, &project, cache, build))
        return subcommand_log_trouble(cache);
    if (!any_logged) {
        say_error("the log has no call%s%s for a file in %s. Build the project with `nvcc-safe run "
                  "-- make` "
                  "or the like, then run `port` in its top folder",
                  build ? " of the build " : "", build ? build : "", project.top);
        return EXIT_UNUSABLE;
    }
    const struct text patch = port_make(&project, &builts, &context);
    const bool complete = !project.left.count && !project.withheld;
    cache_close(cache);
    const enum verification verification = verifies && !project.withheld
                                               ? port_verify(&project, &builts, &request->operands)
                                               : VERIFICATION_NOT_ASKED;
    if (request->json) {
        print_as_json(&project, &patch, complete, verification);
    } else {
        print_as_patch(&project, &patch);
        print_conclusion(&patch, complete, verification);
    }
    if (verification == VERIFICATION_IMPOSSIBLE)
        return EXIT_UNUSABLE;
    return complete && verification != VERIFICATION_FAILED ? EXIT_FINE : EXIT_NEGATIVE;
}

const struct subcommand port_command = {
    .name = "port",
    .synopsis = "[--json] [--build ID] [--verify -- COMMAND]",
    .summary = "Print a patch that makes this project's repairs permanent",
    .details =
        "Run it in the project's top folder after a build, and give its output to `git apply` or\n"
        "`patch -p1`. It writes no file. Changes that you must make yourself are listed on "
        "stderr.\n"
        "The status is 0 if the port is complete, 1 if it is partial, and 2 if there is no "
        "build.\n\n"
        "  --json            the edits, what is left and the patch, as one object\n"
        "  --build ID        use that build, and not the latest of each unit\n"
        "  --verify          run COMMAND with bare nvcc in a patched copy; the status is 1 if it "
        "fails\n",
    .switches = "--json --verify",
    .most_operands = ANY_NUMBER,
    .options = "--build",
    .run = run,
};

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/process.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/commands/commands.h"
#include "wrapper/commands/lookup.h"
#include "wrapper/shim/stage_run.h"

#include <inttypes.h>
#include <string.h>

/* C-Vise shrinks the file in place, so the best result so far is always on disk. */
struct reduction {
    const char *folder;
    const char *file;
    const char *test;
};

/* C-Vise runs it in a folder that holds a candidate. It succeeds if the same crash is still there.
 */
static const char *test_script(const struct bundle *bundle, const char *name)
{
    return str_format("#!/bin/sh\n"
                      "output=$(TMPDIR=$PWD sh %s ./%s 2>&1)\n"
                      "[ $? -eq %d ] || exit 1\n"
                      "printf '%%s\\n' \"$output\" | grep -qF -e %s\n",
                      shell_quote(bundle->script), shell_quote(name), bundle->status,
                      shell_quote(bundle->signature));
}

static bool still_crashes(const struct reduction *reduction)
{
    const struct process process = {
        .argv = WORDS(reduction->test), .folder = reduction->folder, .streams = STREAMS_CAPTURED};
    struct output output = {0};
    const struct process_end end = process_run(&process, &output);
    return process_succeeded(&end);
}

static bool set_up(const struct bundle *bundle, struct reduction *reduction)
{
    const char *name = path_name(bundle->input);
    reduction->folder = path_join(bundle->folder, "reduced");
    reduction->file = path_join(reduction->folder, name);
    reduction->test = path_join(reduction->folder, "still-crashes.sh");
    const char *script = test_script(bundle, name);
    if (!file_make_folders(reduction->folder) ||
        !file_write(reduction->test, script, strlen(script), FILE_SCRIPT))
        return false;
    /* An earlier run is taken up where it stopped. */
    struct text content = {0};
    return (file_exists(reduction->file) && still_crashes(reduction)) ||
           (file_read(bundle->input, SIZE_MAX, &content) &&
            file_write(reduction->file, text_string(&content), content.size, FILE_DATA));
}

static const char *size_of(const char *path)
{
    struct text content = {0};
    (void)file_read(path, SIZE_MAX, &content);
    size_t lines = 0;
    for (size_t i = 0; i < content.size; i++)
        lines += content.data[i] == '\n';
    return str_format("%zu lines, %zu bytes", lines, content.size);
}

static struct process_end run_cvise(const struct bundle *bundle, const struct reduction *reduction)
{
    /* One that we can clear away after an interrupt. Its path must be short enough for a socket. */
    const char *scratch = path_join(system_folder(FOLDER_TEMPORARY),
                                    str_format("reduce-%" PRIx64, (uint64_t)system_time_us()));
    (void)file_make_folders(scratch);
    struct process process = {.argv = WORDS("cvise", "--tidy", "--skip-key-off"),
                              .environment = WORDS(str_format("TMPDIR=%s", scratch)),
                              .folder = reduction->folder};
    if (str_ends(reduction->file, ".ptx"))
        words_add(&process.argv, "--not-c");
    /* The script has a limit of its own, which may be longer than C-Vise's five minutes. */
    if (bundle->status == HUNG_STATUS)
        words_add(&process.argv, "--timeout=1000000");
    words_add(&process.argv, "./still-crashes.sh");
    words_add(&process.argv, path_name(reduction->file));
    const struct process_end end = process_run(&process, NULL);
    (void)file_remove(scratch);
    return end;
}

static enum exit_status run(const struct request *request)
{
    struct context context;
    struct bundle bundle;
    struct reduction reduction;
    if (platform.windows) {
        say_error("reduce does not work on Windows, where a reproducer holds a whole command and "
                  "not one stage's input; report.md can be sent as it is");
        return EXIT_UNUSABLE;
    }
    if (!subcommand_context(&context) || !lookup_bundle(&context, request->operands.at[0], &bundle))
        return EXIT_UNUSABLE;
    if (!file_find_programs("cvise").count) {
        say_error("reduce needs C-Vise; on Debian and Ubuntu, `apt install cvise`");
        return EXIT_UNUSABLE;
    }
    if (!bundle.input) {
        say_error("the reproducer in %s has no source or PTX of its own to shrink", bundle.folder);
        return EXIT_UNUSABLE;
    }
    if (!set_up(&bundle, &reduction)) {
        say_error("cannot set up in %s: %s", reduction.folder, file_error());
        return EXIT_UNUSABLE;
    }
    if (!still_crashes(&reduction)) {
        say_error("the input does not crash the same way now, so it cannot be shrunk; `nvcc-safe "
                  "replay` shows how often it crashes");
        return EXIT_NEGATIVE;
    }

    say("shrinking %s (%s); Ctrl-C keeps the best result so far", reduction.file,
        size_of(reduction.file));
    process_catch_interrupts();
    const struct process_end end = run_cvise(&bundle, &reduction);
    print("From %s to %s: %s\nTo replay it: sh %s %s\n", size_of(bundle.input),
          size_of(reduction.file), reduction.file, shell_quote(bundle.script),
          shell_quote(reduction.file));
    process_exit_if_interrupted();
    if (process_succeeded(&end))
        return EXIT_FINE;
    say_error("C-Vise stopped early, with status %d", end.status);
    return EXIT_NEGATIVE;
}

const struct subcommand reduce_command = {
    .name = "reduce",
    .synopsis = "ID",
    .summary = "Shrink a reproducer's input with C-Vise, keeping the same crash",
    .details =
        "ID is a call from `log`, `last`, or a reproducer's name or folder. The result goes in\n"
        "its folder `reduced`, and a later run continues from there.\n",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};

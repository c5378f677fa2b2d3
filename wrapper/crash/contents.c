#include "wrapper/crash/contents.h"

#include "wrapper/base/helper.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/config/install.h"
#include "wrapper/crash/replay_cmd.h"
#include "wrapper/shim/stage_run.h"

#include <string.h>

const char *reproducer_add_input(struct reproducer *reproducer, const char *path,
                                 struct text content)
{
    struct text plain = stage_without_temporary_names(path_name(path), strlen(path_name(path)));
    for (size_t i = 0; i < plain.size; i++)
        if (!char_is_word(plain.data[i]) && (i == 0 || !strchr(".-+", plain.data[i])))
            plain.data[i] = '_';
    const char *name = plain.size ? plain.data : "input";
    LIST_EACH (const struct bundle_file, other, &reproducer->inputs)
        if (str_equal(other->name, name))
            name = str_format("%zu-%s", reproducer->inputs.count, name);
    LIST_PUSH(&reproducer->inputs, (struct bundle_file){name, content, FILE_DATA});
    return name;
}

bool reproducer_capture(const struct words *argv, const struct text *input, struct text *printed)
{
    const struct process process = {.argv = *argv, .input = input, .timeout_ms = 300000};
    struct output output = {0};
    const struct process_end end = helper_run(&process, &output);
    const bool succeeded = process_succeeded(&end) && output_read(&output, STREAM_OUT, printed);
    output_discard(&output);
    return succeeded;
}

/* What a replay must print to count as the same crash: the message without its place in the source.
 */
static const char *signature_of(const struct verdict *verdict)
{
    const char *message = verdict->message;
    const char *place_end = strstr(message, "): ");
    const char *internal = strstr(message, ": internal compiler error");
    if (verdict->kind != VERDICT_CRASH)
        return "";
    return internal                                    ? internal + 2
           : place_end && char_is_digit(place_end[-1]) ? place_end + 3
                                                       : message;
}

static const char *versions(const struct reproducer *reproducer)
{
    struct text text = {0};
    struct words tools = {0};
    if (reproducer->context->nvcc)
        words_add(&tools, reproducer->context->nvcc);
    /* cicc and cudafe++ have the toolkit's version, and no way to print it. */
    const enum stage_kind kind = reproducer->context->crash->stage.kind;
    if (kind != STAGE_NVCC && kind != STAGE_CICC && kind != STAGE_CUDAFE)
        words_add(&tools, reproducer->tool);
    else
        words_add(&tools, platform.host_compiler);
    WORDS_EACH (tool, &tools) {
        /* MSVC has no such option. Its banner goes to stderr. */
        const bool is_msvc = str_equal(path_program(*tool), "cl");
        const struct process process = {.argv = WORDS(*tool, is_msvc ? NULL : "--version"),
                                        .timeout_ms = 60000};
        struct output output = {0};
        (void)helper_run(&process, &output);
        text_format(&text, "$ %s\n%s\n\n", words_quote(&process.argv),
                    str_trim(output_head(&output, is_msvc ? STREAM_ERR : STREAM_OUT)));
    }
    text_format(&text, "nvcc-safe " NVCC_SAFE_VERSION " (%s)\n", install_commit());
    return text_string(&text);
}

static const char *replay_script(const struct reproducer *reproducer)
{
    struct text script = {0};
    text_add(&script, "#!/bin/sh\n"
                      "# Runs the step that crashed again, and exits with its status.\n"
                      "# REPLAY_TOOL names another copy of the program to run.\n");
    if (reproducer->main_input)
        text_add(&script, "# An argument names a file to use in place of the main input.\n");
    text_format(&script,
                "tool=%s\n"
                "[ -x \"$tool\" ] || tool=%s\n"
                "tool=${REPLAY_TOOL:-$tool}\n",
                shell_quote(reproducer->tool), shell_quote(path_name(reproducer->tool)));
    text_add(&script,
             "here=$(CDPATH='' cd -- \"$(dirname -- \"$0\")\" && pwd) || exit 125\n"
             "work=$(mktemp -d) || exit 125\n"
             "trap 'rm -rf -- \"$work\"' EXIT\n"
             "trap 'exit 130' HUP INT TERM\n"
             "[ ! -d \"$here/input\" ] || cp -R -- \"$here/input/.\" \"$work\" || exit 125\n");
    if (reproducer->main_input)
        text_format(&script, "[ $# -eq 0 ] || cp -- \"$1\" \"$work\"/%s || exit 125\n",
                    shell_quote(reproducer->main_input));
    text_format(&script, "cd -- %s || exit 125\n",
                reproducer->folder ? shell_quote(reproducer->folder) : "\"$work\"");
    const int timeout = reproducer->context->timeout_seconds;
    if (timeout)
        text_format(&script, "timeout -k 5 %d ", timeout);
    text_format(&script, "env %s%s\"$tool\" %s", words_quote(&reproducer->environment),
                reproducer->environment.count ? " " : "", words_quote(&reproducer->arguments));
    if (reproducer->folder)
        text_add(&script, " -o \"$work/output\"");
    if (reproducer->folder && words_contain(&reproducer->arguments, "-"))
        text_add(&script, " <\"$work/stdin\"");
    /* timeout(1) leaves the terminal's process group, where Ctrl-C would have reached it. */
    if (timeout)
        text_add(&script, " &\ntrap 'kill $!; exit 130' HUP INT TERM\nwait $!");
    text_add(&script, "\nstatus=$?\n");
    if (timeout)
        text_format(&script, "[ \"$status\" -ne %d ] || echo '" HUNG_MESSAGE "' >&2\n", HUNG_STATUS,
                    timeout);
    text_add(&script, "exit \"$status\"\n");
    return text_string(&script);
}

/* An indented Markdown block, because the text could close a fenced one. */
static const char *code_block(const char *text)
{
    return str_format("    %s\n", str_replace(str_printable(str_trim(text)), "\n", "\n    "));
}

static const char *last_lines(const char *output)
{
    enum { SHOWN = 40 };
    const struct words lines = words_split(output, "\n");
    const struct words tail = words_from(&lines, lines.count > SHOWN ? lines.count - SHOWN : 0);
    return tail.count ? words_join(&tail, "\n") : "(nothing)";
}

static const char *report(const struct reproducer *reproducer, const char *tool_versions)
{
    static const char *const natures[CRASH_NATURE_COUNT] = {
        [CRASH_FLAKY] = "The crash is flaky: the same input did not fail the same way again.",
        [CRASH_REPEATABLE] = "The crash is repeatable: the same input failed the same way again.",
        [CRASH_MEMORY] = "The program ran out of memory, or was killed.",
        [CRASH_UNTRIED] = "It was run once.",
    };
    const struct crash_context *context = reproducer->context;
    struct text text = {0};
    text_format(&text, "# Crash in %s\n\n%s\nThe exit status was %d. %s",
                stage_describe(context->crash->stage), code_block(context->verdict.message),
                context->status, natures[context->crash->nature]);
    if (context->crash->workaround)
        text_format(&text, " It goes away with `%s`.", context->crash->workaround);
    text_format(&text, "\n\n## To reproduce\n\nRun `%s` from the attached folder. It runs:\n\n%s",
                platform.windows ? "replay.cmd" : "sh replay.sh",
                code_block(str_format("%s %s", shell_quote(path_name(reproducer->tool)),
                                      words_quote(&reproducer->arguments))));
    WORDS_EACH (remark, &reproducer->remarks)
        text_format(&text, "\n%s\n", *remark);
    text_format(&text, "\n## Output\n\n%s\n## Versions\n\n%s\n## Attached\n\n",
                code_block(last_lines(context->output)), code_block(tool_versions));
    LIST_EACH (const struct bundle_file, input, &reproducer->inputs)
        text_format(&text, "- `input/%s` (%zu bytes)\n", input->name, input->content.size);
    text_add(&text,
             "\n**The attached files contain your source code, or code made from it.** Check "
             "that you may share them.\n");
    return text_string(&text);
}

static uint64_t hash_stable(uint64_t hash, const char *bytes, size_t size)
{
    const struct mem_mark mark = mem_mark();
    const struct text stable = stage_without_temporary_names(bytes, size);
    hash = hash_bytes(hash, text_string(&stable), stable.size + 1);
    mem_release(mark);
    return hash;
}

/* The same for the same crash of the same program on the same input. */
static const char *identity(const struct reproducer *reproducer)
{
    const char *command =
        str_format("%s %s %s %s", reproducer->tool, file_stamp(reproducer->tool),
                   words_quote(&reproducer->arguments), reproducer->context->verdict.message);
    uint64_t hash = hash_stable(HASH_START, command, strlen(command));
    LIST_EACH (const struct bundle_file, input, &reproducer->inputs)
        hash = hash_stable(hash, text_string(&input->content), input->content.size);
    return str_format("%s-%.12s",
                      str_replace(stage_name(reproducer->context->crash->stage.kind), "+", ""),
                      hash_name(hash));
}

static void add_file(struct bundle_files *files, const char *name, const char *content,
                     enum file_use use)
{
    struct bundle_file file = {.name = name, .use = use};
    text_add(&file.content, content);
    LIST_PUSH(files, file);
}

const char *reproducer_store(const struct settings *settings, const struct reproducer *reproducer)
{
    if (!settings->dir)
        return NULL;
    const char *path = bundle_path(settings->dir, identity(reproducer));
    if (bundle_count_sighting(path))
        return path;

    const struct crash_context *context = reproducer->context;
    const char *tool_versions = versions(reproducer);
    struct bundle_files files = {0};
    LIST_EACH (const struct bundle_file, input, &reproducer->inputs)
        LIST_PUSH(&files,
                  (struct bundle_file){path_join("input", input->name), input->content, FILE_DATA});
    if (platform.windows)
        batch_add_replay(&files, reproducer);
    else
        add_file(&files, "replay.sh", replay_script(reproducer), FILE_SCRIPT);
    add_file(&files, "report.md", report(reproducer, tool_versions), FILE_DATA);
    add_file(&files, "command.txt", str_format("%s\n", words_quote(&context->argv)), FILE_DATA);
    add_file(&files, "output.txt", context->output, FILE_DATA);
    add_file(&files, "versions.txt", tool_versions, FILE_DATA);
    add_file(&files, "crash.ini",
             str_format("format = %d\nstage = %s\nstatus = %d\ninput = %s\nsignature = %s\n",
                        BUNDLE_FORMAT, stage_name(context->crash->stage.kind), context->status,
                        reproducer->main_input ? reproducer->main_input : "",
                        signature_of(&context->verdict)),
             FILE_DATA);
    return bundle_store(path, &files, settings->max_bytes / 2) ? path : NULL;
}

#include "wrapper/call/nvcc_process.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/call/compiler_cache.h"
#include "wrapper/cuda/quoting.h"
#include "wrapper/survey/cmake_question.h"
#include "wrapper/toolchain/shadow.h"

#include <string.h>

/*
 * nvcc takes its root from argv[0] and prints it as TOP=, where FindCUDA then looks for the
 * compiler to use. So when a link named nvcc is asked, the answer must be a shadow toolkit.
 */
static struct process start_of_command(const struct call *call, const struct plan *plan)
{
    const struct compiler *compiler = &call->compiler;
    struct process process = {.argv = WORDS(compiler->path),
                              .program = compiler->path,
                              .environment = compiler_environment(compiler)};
    if (command_has(&plan->command, "-V"))
        cmake_question_expect(call->context.cache);
    if (!command_has(&plan->command, "-v") && !command_has(&plan->command, "-dryrun"))
        return process;
    const bool asks_for_root = words_contain(&call->invocation.arguments, "__cmake_determine_cuda");
    if (plan->unit.probe == PROBE_IDENTITY &&
        !(asks_for_root && cmake_question_needs_shadow(call->context.cache)))
        return process;
    const char *shadow = compiler->shadow;
    if (!shadow && asks_for_root && str_equal(path_program(call->invocation.name), "nvcc")) {
        const char *error = NULL;
        const char *root = shadow_make(compiler->path, &call->toolkit, &error);
        shadow = root ? path_join(root, "bin/nvcc") : NULL;
    }
    if (shadow)
        process.argv = WORDS(shadow);
    /* A script would not pass the name on, and this question compiles nothing. */
    if (shadow && asks_for_root && shadow_toolkits_nvcc(shadow))
        process.program = shadow_toolkits_nvcc(shadow);
    return process;
}

static size_t size_of(const struct words *words)
{
    size_t size = 0;
    WORDS_EACH (word, words)
        size += platform.windows ? strlen(shell_quote(*word)) + 1 : strlen(*word) + sizeof " \"\"";
    return size;
}

/* Moves a run of words into an options file. If that fails, they stay on the command line. */
static void add_through_file(struct launch *launch, const struct words *run)
{
    struct words quoted = {0};
    WORDS_EACH (word, run)
        words_add(&quoted, quote_options_word(*word));
    const char *content = words_join(&quoted, "\n");
    const char *path = file_temporary_name(".options");
    if (run->count && file_write(path, content, strlen(content), FILE_DATA)) {
        words_add(&launch->temporary_files, path);
        words_add(&launch->process.argv, "-optf");
        words_add(&launch->process.argv, quote_list_item(path));
    } else {
        words_extend(&launch->process.argv, run);
    }
}

static void add_long_command(struct launch *launch, const struct command *planned)
{
    struct command command = command_copy(planned);
    command_open_groups(&command, GROUP_OPTIONS_FILE);
    struct words run = {0};
    LIST_EACH (const struct argument, argument, &command.arguments) {
        const struct words words =
            argument->kind == ARGUMENT_GROUP ? (struct words){0} : argument_words(argument);
        bool fits_a_file = true;
        WORDS_EACH (word, &words)
            fits_a_file = fits_a_file && quote_options_word(*word);
        if (!fits_a_file) {
            add_through_file(launch, &run);
            run = (struct words){0};
        }
        words_extend(fits_a_file ? &run : &launch->process.argv, &words);
    }
    add_through_file(launch, &run);
}

/* The thread count goes by a variable, so that it is no part of a cache's key. */
static void set_flag_variables(struct launch *launch, const struct plan *plan, bool folded_in)
{
    const char *appended = folded_in ? NULL : system_env("NVCC_APPEND_FLAGS");
    if (folded_in)
        words_add(&launch->process.environment, "NVCC_PREPEND_FLAGS");
    if (plan->threads)
        words_add(&launch->process.environment,
                  str_format("NVCC_APPEND_FLAGS=%s -t%d", appended ? appended : "", plan->threads));
    else if (folded_in)
        words_add(&launch->process.environment, "NVCC_APPEND_FLAGS");
}

struct launch launch_prepare(const struct call *call, const struct plan *plan,
                             const struct outputs *outputs)
{
    const struct words planned = command_words(&plan->command);
    struct launch launch = {
        .process = start_of_command(call, plan),
        .plain_argv = WORDS(call->compiler.path),
        .supervised = call->toolkit.supervised && plan->unit.mode != MODE_INFORM,
    };
    words_extend(&launch.plain_argv, &planned);
    const struct command command =
        plan->launcher ? launcher_prepare(&launch, call, plan, outputs) : plan->command;
    const struct words words = command_words(&command);
    words_extend(&launch.process.environment, &plan->environment);
    /* On Windows a command that fitted after our name may not fit after nvcc's. */
    const bool too_long = (command.edited || (platform.windows && !command.opaque)) &&
                          size_of(&words) > platform.command_limit;
    if (too_long)
        add_long_command(&launch, &command);
    else
        words_extend(&launch.process.argv, &words);
    set_flag_variables(&launch, plan, too_long || command_holds_variables(&command));
    return launch;
}

void launch_finish(struct launch *launch)
{
    WORDS_EACH (path, &launch->temporary_files)
        (void)file_remove(*path);
}

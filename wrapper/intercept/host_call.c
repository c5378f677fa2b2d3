#include "wrapper/intercept/host_call.h"

#include "rules/judge.h"
#include "wrapper/base/become.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/binary/binary.h"
#include "wrapper/intercept/plain_call.h"
#include "wrapper/shim/host_steps.h"
#include "wrapper/survey/build.h"

#include <string.h>

static bool names_cuda(const struct command *command)
{
    LIST_EACH (const struct argument, argument, &command->arguments) {
        const char *value = argument->value ? argument->value : argument->name;
        const char *name = argument_is(argument, "-l") ? value : str_after(path_name(value), "lib");
        if (name && (str_among(name, "cuda cuda.so") || str_starts(name, "cudart") ||
                     str_starts(name, "cublas")))
            return true;
        if (argument->value && (argument_is(argument, "-I") || argument_is(argument, "-isystem")) &&
            (file_exists(path_join(value, "cuda_runtime.h")) ||
             (strstr(value, "/cuda") && !file_exists(value))))
            return true;
        if (argument_is(argument, "-L") && str_equal(path_name(value), "stubs") &&
            file_exists(path_join(value, "libcuda.so")))
            return true;
    }
    return false;
}

static const char *read_response_file(const char *path, size_t limit, enum group_kind kind)
{
    (void)kind;
    struct text content = {0};
    return file_info(path).kind == FILE_REGULAR && file_read(path, limit, &content)
               ? text_string(&content)
               : NULL;
}

static const struct options no_options;
static const struct command_source gcc_words = {&no_options, NULL, NULL, read_response_file,
                                                file_exists};

/* Returns false for a call to be left alone. */
static bool survey(struct call *call, const struct invocation *invocation)
{
    const char *error = NULL;
    /* The toolkit is the one that a plain nvcc-safe would use. */
    const struct invocation plain = {.name = "nvcc-safe"};
    if (!call_begin(call, &plain, &error) || call->context.settings.disable ||
        !command_parse(&call->command, &invocation->arguments, &gcc_words, &error) ||
        call->command.opaque)
        return false;
    call->invocation = *invocation;
    call->input = (struct plan_input){
        .command = &call->command,
        .driver = names_cuda(&call->command) ? DRIVER_CUDA_HOST : DRIVER_HOST,
        .surroundings = {system_cwd(), invocation->host_compiler},
        .toolkit = &call->toolkit,
        .table = &call->context.table,
        .rules = &call->context.rules,
        .settings = &call->context.settings,
        .under_run = true,
    };
    /* A probe that names no toolkit may be asking whether there is one. */
    const struct unit unit = unit_describe(&call->command, &call->input.surroundings);
    if (unit.mode == MODE_INFORM || unit.reads_stdin ||
        (unit.probe && call->input.driver == DRIVER_HOST))
        return false;
    /* We repair errors in old C and C++ only where they stop a CUDA project from building. */
    call->project_is_assumed =
        call->input.driver == DRIVER_HOST && unit.sources.count && !build_hides_errors();
    if (call->project_is_assumed)
        call->input.driver = DRIVER_CUDA_HOST;
    call->toolkit =
        compiler_toolkit(&call->compiler, context_open_cache(&call->context, CACHE_FOR_BUILD));
    if (call->toolkit.library_folder)
        call->input.library_folder = file_resolve(call->toolkit.library_folder);
    call->compiler = (struct compiler){.path = invocation->host_compiler};
    return toolkit_is_known(&call->toolkit) && call->toolkit.include_folder;
}

/* Where the command names no output, only the most common calls are sure to make the usual one. */
static struct words outputs_of(const struct plan *plan, const struct words *argv)
{
    const char *named = draft_output_of(argv);
    if (named)
        return WORDS(named);
    LIST_EACH (const struct argument, argument, &plan->command.arguments)
        if (str_among(argument->name, "-S -fsyntax-only -emit-llvm --analyze -x") ||
            str_starts(argument->name, "-o") || str_starts(argument->name, "--output") ||
            (plan->unit.mode == MODE_LINK && str_starts(argument->name, "-M")))
            return (struct words){0};
    const bool has_input = plan->unit.sources.count || plan->unit.binaries.count;
    return has_input ? unit_outputs(&plan->unit, &plan->command) : (struct words){0};
}

static size_t count_inputs(const struct command *command)
{
    size_t count = 0;
    LIST_EACH (const struct argument, argument, &command->arguments)
        count += argument->kind == ARGUMENT_INPUT;
    return count;
}

/* Returns the command that writes the attempt's outputs. */
static struct words watch_outputs(struct attempt *attempt, const struct plan *plan)
{
    const struct words paths = outputs_of(plan, &attempt->argv);
    /* gcc takes no -o with -c and several inputs. */
    const bool is_one = plan->unit.mode == MODE_LINK || draft_output_of(&attempt->argv) ||
                        count_inputs(&plan->command) == 1;
    attempt->outputs = outputs_watch(plan, &paths, is_one ? OUTPUTS_AS_DRAFTS : OUTPUTS_IN_PLACE);
    const struct drafts drafts = outputs_drafts(&attempt->outputs);
    struct words argv = attempt->argv;
    if (drafts.count)
        (void)draft_redirect(&argv, &drafts.at[0]);
    return argv;
}

/* All of an attempt but its verdict. */
static struct attempt run_unjudged(const struct invocation *invocation, const struct plan *plan,
                                   const struct text *input)
{
    const struct words words = command_words(&plan->command);
    struct attempt attempt = {.argv = WORDS(invocation->name), .runs = 1};
    words_extend(&attempt.argv, &words);
    const struct process process = {.argv = watch_outputs(&attempt, plan),
                                    .program = invocation->host_compiler,
                                    .input = input,
                                    .streams = STREAMS_HELD};
    const struct shim_options options = {.journal =
                                             plan->stage_edits.count ? file_shared_scratch() : NULL,
                                         .edits = plan->stage_edits,
                                         .facts = plan->facts};
    attempt.end = host_steps_run(&options, &process, &attempt.output);
    outputs_name_in(&attempt.outputs, &attempt.output);
    attempt.journal = journal_read(options.journal);
    attempt.peak_kb = attempt.end.peak_kb;
    return attempt;
}

/* A plain call's run, until the first plan takes it over. */
static struct attempt *early;

static void discard_early_run(void)
{
    if (early) {
        outputs_discard(&early->outputs);
        output_discard(&early->output);
    }
    early = NULL;
}

/* Does not return if the call is plain, and succeeds without a word. */
static void run_early_if_plain(const struct invocation *invocation)
{
    struct settings settings;
    struct plan plan = {0};
    const char *error = NULL;
    if (!settings_load(&settings, &error) ||
        !command_parse(&plan.command, &invocation->arguments, &gcc_words, &error))
        return;
    plan.unit = unit_describe(&plan.command,
                              &(struct unit_surroundings){system_cwd(), invocation->host_compiler});
    if (names_cuda(&plan.command) || !call_is_plain(&plan.command, &plan.unit, &settings))
        return;
    process_catch_interrupts();
    const struct attempt attempt = run_unjudged(invocation, &plan, NULL);
    const bool is_silent = !attempt.output.released &&
                           !attempt.output.streams[STREAM_OUT].head.size &&
                           !attempt.output.streams[STREAM_ERR].head.size;
    early = mem_copy(&attempt, sizeof attempt);
    if (process_interrupted()) {
        discard_early_run();
        process_exit_if_interrupted();
    }
    if (!process_succeeded(&attempt.end) || !is_silent)
        return;
    if (!outputs_publish(&attempt.outputs))
        process_exit_like(&attempt.end);
    discard_early_run();
}

static void prepare(struct call *call, const struct invocation *invocation)
{
    run_early_if_plain(invocation);
    if (!survey(call, invocation)) {
        discard_early_run();
        struct words argv = WORDS(invocation->name);
        words_extend(&argv, &invocation->arguments);
        become(invocation->host_compiler, &argv);
    }
    process_catch_interrupts();
}

static bool changes_nothing(const struct plan *plan)
{
    WORDS_EACH (source, &plan->unit.sources)
        if (host_edits_read(&plan->stage_edits, *source))
            return false;
    return !plan->command.edited;
}

static struct attempt run(const struct call *call, const struct plan *plan,
                          const struct text *input)
{
    const bool ran_in_vain = early && !changes_nothing(plan);
    if (ran_in_vain)
        discard_early_run();
    struct attempt attempt = early ? *early : run_unjudged(&call->invocation, plan, input);
    early = NULL;
    attempt.runs += ran_in_vain;
    attempt.verdict = judge(&call->context.rules, STAGE_HOST, &attempt.end, &attempt.output);
    if (plan->changes.count && plan->unit.mode == MODE_COMPILE && process_succeeded(&attempt.end))
        plain_call_note_repair(&call->context.settings);
    return attempt;
}

static void note_device_code(const struct fat_binary *found, void *any)
{
    (void)found;
    *(bool *)any = true;
}

static bool links_device_code(const struct unit *unit)
{
    bool any = false;
    const char *error = NULL;
    const struct binary_visitor visitor = {.visit = note_device_code, .context = &any};
    for (size_t i = 0; unit->mode == MODE_LINK && !any && i < unit->binaries.count; i++)
        (void)binary_scan(unit->binaries.at[i], &visitor, &error);
    return any;
}

static bool needs_no_record(const struct call *call, const struct plan *plan,
                            const struct attempt *attempt)
{
    if (plan->changes.count || plan->refusals.count || plan->warnings.count ||
        attempt->journal.findings.count)
        return false;
    return process_succeeded(&attempt->end) ||
           (call->input.driver == DRIVER_HOST && !links_device_code(&plan->unit));
}

const struct compiler_kind host_kind = {prepare, run, needs_no_record};

#include "wrapper/call/compile.h"

#include "cache/log.h"
#include "cache/secrets.h"
#include "rules/judge.h"
#include "wrapper/base/machine.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/call/advice.h"
#include "wrapper/call/announce.h"
#include "wrapper/call/findings.h"
#include "wrapper/call/inputs.h"
#include "wrapper/call/language.h"
#include "wrapper/call/learn.h"
#include "wrapper/call/load_check.h"
#include "wrapper/call/look_ahead.h"
#include "wrapper/call/piped_input.h"
#include "wrapper/call/places.h"
#include "wrapper/call/remembered_repairs.h"
#include "wrapper/call/stage_memory.h"
#include "wrapper/config/install.h"
#include "wrapper/crash/recovery.h"
#include "wrapper/plan/age.h"
#include "wrapper/survey/build.h"
#include "wrapper/survey/build_results.h"

#include <inttypes.h>
#include <string.h>

static _Noreturn void refuse(const char *error)
{
    process_exit_if_interrupted();
    say_error("%s", error);
    process_exit_like(&(struct process_end){.status = 1});
}

static _Noreturn void pass_through(const struct call *call)
{
    struct process process = {.argv = WORDS(call->compiler.path),
                              .environment = compiler_environment(&call->compiler)};
    words_extend(&process.argv, &call->invocation.arguments);
    const struct process_end end = process_replace(&process);
    say_error("cannot start nvcc: %s", end.description);
    process_exit_like(&end);
}

struct job {
    const struct compiler_kind *kind;
    struct call call;
    const struct text *input; /* the source on stdin, held for every attempt */
    struct plan plan;         /* the last */
    struct attempt attempt;
    struct record record;
    struct changes advice;
    size_t own_warnings;     /* the record's others were printed by the stage that found them */
    const char *first_error; /* of the first attempt that failed */
    bool has_succeeded;      /* an attempt has succeeded, and no later failure has been retried */
    bool strictly_refused;
    bool refused_by_werror;
    bool runs_once; /* its input cannot be read again */
};

static void run_plan(struct job *job)
{
    struct record *record = &job->record;
    output_discard(&job->attempt.output);
    outputs_discard(&job->attempt.outputs);
    job->attempt = job->runs_once ? job->kind->run(&job->call, &job->plan, job->input)
                                  : language_run(job->kind, &job->call, &job->plan, job->input);
    if (job->plan.launcher && !job->attempt.journal.driver_pid)
        job->attempt.journal.findings = findings_replayed(&job->attempt.output);
    if (!job->first_error && job->attempt.verdict.kind == VERDICT_ORDINARY)
        job->first_error = job->attempt.verdict.message;
    job->has_succeeded |= job->attempt.verdict.kind == VERDICT_SUCCESS;
    record->attempts += job->attempt.runs;
    if (job->attempt.peak_kb > record->peak_kb)
        record->peak_kb = job->attempt.peak_kb;
    LIST_EACH (const struct span, span, &job->attempt.spans)
        LIST_PUSH(&record->stages, *span);
    LIST_EACH (const struct crash, crash, &job->attempt.crashes)
        LIST_PUSH(&record->crashes, *crash);
}

/* Returns whether the new plan runs something else than the one before. */
static bool replan(struct job *job)
{
    const struct plan before = job->plan;
    job->plan = call_plan(&job->call);
    return !plan_equal(&before, &job->plan);
}

/* The compiler's warnings may ask for a repair, but there can be no second attempt. */
static void warn_of_missed_repairs(struct job *job, const char *why)
{
    struct call trial = job->call;
    struct attempt compiled = job->attempt;
    compiled.verdict.kind = VERDICT_SUCCESS;
    if (!learn_repairs(&trial.input, &job->plan, &compiled))
        return;
    const struct plan repaired = call_plan(&trial);
    if (plan_equal(&job->plan, &repaired))
        return;
    const struct firings *firings = &trial.input.evidence.firings;
    for (size_t i = job->call.input.evidence.firings.count; i < firings->count; i++)
        changes_add(&job->attempt.warnings, firings->at[i].rule, why);
}

/*
 * A repair that a warning asked for is undone if it does not compile. The machine may have caused
 * one failure, so the same plan runs once more first.
 */
static bool retry_unexpected_failure(struct job *job)
{
    const bool unexpected = job->has_succeeded && job->attempt.verdict.kind == VERDICT_ORDINARY;
    if (unexpected)
        job->has_succeeded = false;
    return unexpected;
}

static bool learn_and_replan(struct job *job)
{
    struct plan_input *input = &job->call.input;
    return (learn_needs(input, &job->attempt) && replan(job)) ||
           (learn_repairs(input, &job->plan, &job->attempt) && replan(job)) ||
           (learn_unresolved(input, &job->plan, &job->attempt) && replan(job)) ||
           retry_unexpected_failure(job) ||
           (learn_lost_targets(input, &job->plan, &job->attempt) && replan(job)) ||
           (learn_harmful_repairs(input, &job->plan, &job->attempt) && replan(job));
}

/* Returns whether the last attempt calls for another, which has then been planned. */
static bool plan_next_attempt(struct job *job)
{
    if (!process_succeeded(&job->attempt.end))
        (void)call_check_project(&job->call, &job->plan);
    const bool again = learn_and_replan(job);
    if (job->call.input.evidence.firings.count && !call_check_project(&job->call, &job->plan))
        return learn_and_replan(job);
    return again;
}

static void run_until_settled(struct job *job)
{
    /* A rule that fires once for each name could keep finding new names. */
    int plans_left = 100;
    const struct plan_input *input = &job->call.input;
    do {
        job->strictly_refused = input->settings->strict && job->plan.misses_wanted_gpu;
        if (job->strictly_refused)
            return;
        run_plan(job);
        if (job->attempt.journal.users_program_started) {
            warn_of_missed_repairs(job, "--run started the program before this could be repaired, "
                                        "so build it and run it in two steps");
            return;
        }
        if (job->runs_once) {
            warn_of_missed_repairs(
                job,
                "the input can be read only once, so this could not be repaired; put it in a file");
            return;
        }
    } while (!job->attempt.output.released && --plans_left && plan_next_attempt(job));
}

static void gather_findings(struct job *job)
{
    struct record *record = &job->record;
    LIST_EACH (const struct change, change, &job->plan.changes)
        if (!journal_has(&job->attempt.journal, FINDING_WITHDRAWN, change->rule))
            LIST_PUSH(&record->changes, *change);
    /* If the call fails anyway, a warning about a missing GPU is not useful. */
    if (job->attempt.verdict.kind == VERDICT_SUCCESS ||
        job->attempt.journal.users_program_started || job->strictly_refused)
        record->warnings = job->plan.warnings;
    LIST_EACH (const struct change, warning, &job->attempt.warnings)
        LIST_PUSH(&record->warnings, *warning);
    LIST_EACH (const struct firing, firing, &job->call.input.evidence.firings)
        if (firing->withdrawn && job->attempt.verdict.kind == VERDICT_SUCCESS &&
            firing->errors_found.whole && !firing->errors_found.count)
            changes_add(&record->warnings, firing->rule,
                        "not repaired, because the repair did not compile");
    job->own_warnings = record->warnings.count;
    if (job->attempt.verdict.kind == VERDICT_ORDINARY && job->plan.unit.probe != PROBE_FEATURE)
        LIST_EACH (const struct change, advice,
                   job->advice.count ? &job->advice : &job->plan.refusals)
            LIST_PUSH(&record->warnings, *advice);
    if (job->attempt.verdict.kind == VERDICT_ORDINARY && !job->plan.unit.probe)
        LIST_EACH (const struct change, advice, &job->plan.withheld)
            LIST_PUSH(&record->warnings, *advice);
    findings_record(&job->attempt.journal.findings, &job->call.context.rules, &record->changes,
                    &record->warnings);
}

static void explain_withdrawn(const struct rule *rule)
{
    say("the repair %s was tried and undone, because it %s", rule->name,
        rule->tentative ? "did not help" : "does not fit this code");
    if (rule->fix)
        say("%s: %s [%s]", rule->tentative ? "possible fix" : "fix", rule->fix, rule->name);
}

static void explain_repairs_not_made(const struct job *job)
{
    const struct firings *firings = &job->call.input.evidence.firings;
    struct words explained = {0};
    LIST_EACH (const struct firing, firing, firings)
        if (firing->withdrawn && words_add_once(&explained, firing->rule->name))
            explain_withdrawn(firing->rule);
    const struct age_verdict age = age_of(&job->call.input);
    const char *why_modern =
        age.age == AGE_MODERN ? str_format(": %s", words_join(&age.reasons, ", and ")) : "";
    LIST_EACH (const struct change, repair, &job->plan.withheld) {
        say("did not apply the repair %s, because this code does not look old%s", repair->rule,
            why_modern);
        say("fix: %s; or set `legacy = on` [%s]",
            repair->fix ? repair->fix : "see the errors above", repair->rule);
    }
}

static void explain_failure(const struct job *job)
{
    const struct attempt *attempt = &job->attempt;
    const struct rule *lock = judge_lock(&job->call.context.rules, &attempt->verdict);
    if (lock)
        say_error("a file is locked or read-only. Close the program that holds it%s%s",
                  lock->fix ? ", or " : "", lock->fix ? lock->fix : "");
    else if (attempt->verdict.kind == VERDICT_DISK)
        say_error("the compiler could not write a file: a disk is full, or a folder is missing or "
                  "read-only. Check the output folder and %s (%s). It was not tried again.",
                  system_folder(FOLDER_TEMPORARY), platform.temporary_variable);
    LIST_EACH (const struct change, refusal, &job->plan.refusals) {
        const struct firing *firing =
            firings_find(&job->call.input.evidence.firings, refusal->rule);
        const char *cause = str_format("%s: %s", refusal->detail, refusal->reason);
        announce_error(refusal->rule, advice_at(firing, cause), refusal->fix);
    }
    advice_print(&job->advice);
    struct words tried = {0};
    LIST_EACH (const struct change, change, &job->plan.changes)
        if (firings_find(&job->call.input.evidence.firings, change->rule))
            words_add(&tried, change->rule);
    if (job->call.context.settings.quiet)
        return;
    if (tried.count)
        say("the errors above remain after these repairs: %s", words_join(&tried, ", "));
    /* In code for today's GPUs, a typo may have been mistaken for a removed name. */
    if (tried.count && job->first_error && !str_equal(job->first_error, attempt->verdict.message) &&
        age_of(&job->call.input).oldest_target >= ARCH_VOLTA)
        say("without them, the first error is: %s", job->first_error);
    explain_repairs_not_made(job);
}

static bool lacks_gpu_and_targets(const struct job *job)
{
    return job->plan.unit.has_device_source && job->plan.unit.mode >= MODE_COMPILE &&
           !job->plan.wanted.count && process_succeeded(&job->attempt.end) &&
           str_equal(job->call.context.settings.sources[SETTING_TARGETS].origin, "default");
}

static void print_results(struct job *job)
{
    struct context *context = &job->call.context;
    const struct record *record = &job->record;
    if (!record->probe) {
        announce_troubles(context, record->build);
        announce_changes(context, record->build, &record->changes);
        if (lacks_gpu_and_targets(job))
            announce_no_gpu(context, record->build);
        announce_drop_repeats(context, record->build, &job->attempt.output);
    }
    output_release(&job->attempt.output);
    if (job->attempt.end.ending == ENDED_NOT_STARTED)
        say_error("cannot start nvcc: %s", job->attempt.end.description);
    /* A build system that finds no working compiler shows what the compiler printed. */
    if (job->plan.unit.probe == PROBE_IDENTITY && (job->advice.count || job->plan.refusals.count))
        explain_failure(job);
    if (record->probe)
        return;

    LIST_EACH (const struct crash, crash, &record->crashes)
        say_warning("%s", crash_describe(crash, record->unit, &context->settings));
    for (size_t i = 0; i < job->own_warnings; i++)
        announce_warning(context, record->build, &record->warnings.at[i]);
    if (job->strictly_refused)
        say_error("%s cannot be built for every wanted GPU, and `strict` is on", record->unit);
    else if (job->refused_by_werror)
        say_error("%s", record->error);
    else if (job->attempt.verdict.kind != VERDICT_SUCCESS)
        explain_failure(job);
}

static void complete_record(struct job *job, int64_t duration_us)
{
    const struct call *call = &job->call;
    const struct attempt *attempt = &job->attempt;
    struct record *record = &job->record;
    record->version = NVCC_SAFE_VERSION;
    record->commit = install_commit();
    record->legacy_on = call->context.settings.legacy == LEGACY_ON;
    record->duration_us = duration_us;
    record->memory_kb = record->crashes.count ? machine_memory_kb() : 0;
    record->host = system_host_name();
    record->cwd = call->input.surroundings.cwd;
    record->project = build_project(record->cwd);
    record->build = build_identity();
    record->uid = str_format(
        "%" PRIx64 "-%" PRIx64 "-%.8s", (uint64_t)record->start_us, (uint64_t)system_pid(),
        hash_name(hash_string(hash_string(HASH_START, record->host), record->cwd)));
    record->unit =
        job->plan.unit.mode == MODE_INFORM ? "" : unit_name(&job->plan.unit, &job->plan.command);
    record->probe = job->plan.unit.probe != PROBE_NONE || job->plan.unit.mode == MODE_INFORM;
    record->argv = WORDS(call->compiler.path);
    words_extend(&record->argv, &call->invocation.arguments);
    if (job->plan.command.edited)
        record->final_argv = attempt->argv;
    record->toolkit = toolkit_is_known(&call->toolkit) ? version_name(call->toolkit.version) : NULL;
    record->gpus = gpus_names(&job->plan.wanted);
    record->status = attempt->end.status;
    record->error = attempt->verdict.message;
    if (process_succeeded(&attempt->end))
        record->outcome = record->crashes.count ? OUTCOME_RECOVERED : OUTCOME_OK;
    else
        record->outcome =
            verdict_is_crash(attempt->verdict.kind) ? OUTCOME_CRASHED : OUTCOME_FAILED;
    gather_findings(job);
    record->flags = job->plan.flags;
    places_record(call, attempt, record);
    if (!record->probe)
        record->inputs = inputs_of(call, &job->plan, attempt, record->project);
}

/* The log lacks the words of options files and flag variables, so an export cannot mask those. */
static void mask_unlogged_secrets(struct job *job)
{
    struct words words = {0};
    LIST_EACH (const struct argument, argument, &job->call.command.arguments)
        if (argument->group && argument->kind != ARGUMENT_GROUP)
            words_add(&words, argument_spelling(argument));
    LIST_EACH (const struct host_source, source, &job->call.input.host_sources)
        words_extend(&words, &source->words);
    secrets_mask_repeats(&job->record, &words);
}

/*
 * The compiler wrote to us, so it could not notice that its output, as with -E, was not delivered.
 */
static void fail_if_undelivered(struct job *job)
{
    const char *why = job->attempt.output.undelivered;
    if (!why || !process_succeeded(&job->attempt.end) || job->plan.unit.mode == MODE_INFORM ||
        job->plan.unit.runs_program)
        return;
    job->record.error = str_format("cannot write the compiler's output: %s", why);
    say_error("%s", job->record.error);
    job->record.status = job->attempt.end.status = 1;
    job->record.outcome = OUTCOME_FAILED;
}

static bool linker_failed(const struct output *output)
{
    struct output_reader reader = {.output = output};
    for (const char *line; (line = output_next_line(&reader));)
        if (str_starts(line, "collect2: ") || strstr(line, ": error: linker command failed"))
            return true;
    return false;
}

/* The first warning about the project. Trouble with the machine or a cache fails no build. */
static const struct change *first_warning(const struct job *job)
{
    struct job trial = {.call = job->call, .plan = job->plan, .attempt = job->attempt};
    trial.plan.warnings = (struct changes)LIST_COPY(&job->plan.warnings);
    trial.attempt.verdict.kind = VERDICT_SUCCESS;
    gather_findings(&trial);
    LIST_EACH (const struct change, warning, &trial.record.warnings) {
        const struct rule *rule = rules_find(&job->call.context.rules, warning->rule);
        if (!str_equal(warning->rule, "launcher-failed") && !(rule && rule_is_verdict(rule)))
            return warning;
    }
    return NULL;
}

/* If the call has failed anyway, the next build must not find some of its objects finished. */
static const struct change *apply_werror(struct job *job)
{
    const struct change *warning =
        job->call.context.settings.werror && !job->plan.unit.probe ? first_warning(job) : NULL;
    if (warning && !process_succeeded(&job->attempt.end))
        outputs_discard(&job->attempt.outputs);
    job->refused_by_werror = warning && process_succeeded(&job->attempt.end);
    return job->refused_by_werror ? warning : NULL;
}

static void fail_for_warning(struct job *job, const struct change *warning)
{
    job->record.error = str_format(ERROR_OF_WERROR "%s [%s]", warning->detail, warning->rule);
    job->record.status = job->attempt.end.status = 1;
    job->record.outcome = OUTCOME_FAILED;
}

/* From here on there is no further attempt. */
static void settle_outputs(struct job *job)
{
    struct attempt *attempt = &job->attempt;
    const bool has_errors = attempt->verdict.kind == VERDICT_ORDINARY;
    /* Of several sources, those that had no error are finished. */
    const bool finished =
        process_succeeded(&attempt->end) || (has_errors && attempt->outputs.count > 1);
    if (!finished || job->strictly_refused || job->refused_by_werror || process_interrupted()) {
        outputs_discard(&attempt->outputs);
        if (has_errors && job->plan.unit.mode == MODE_LINK && linker_failed(&attempt->output))
            outputs_remove_earlier(&attempt->outputs);
        return;
    }
    const char *error = outputs_publish(&attempt->outputs);
    if (!error)
        return;
    say_error("%s", error);
    attempt->end = (struct process_end){.status = 1};
    attempt->verdict = (struct verdict){VERDICT_DISK, error};
}

/* For the verdict of `run`. A host compiler's objects hold no device code. */
static void note_results(const struct job *job)
{
    const struct unit *unit = &job->plan.unit;
    const bool is_object =
        unit->mode == MODE_DEVICE_LINK ||
        (unit->mode == MODE_COMPILE && !command_has(&job->plan.command, "-fatbin"));
    if (unit->probe || unit->mode <= MODE_PREPROCESS ||
        (unit->mode != MODE_LINK && job->call.input.driver != DRIVER_NVCC))
        return;
    LIST_EACH (const struct output_file, file, &job->attempt.outputs)
        if (!str_ends(file->draft.output, ".d"))
            results_note(is_object ? RESULT_OBJECT : RESULT_PRODUCT, file->draft.output);
}

static void prepare_nvcc_call(struct call *call, const struct invocation *invocation)
{
    const char *error = NULL;
    if (!call_begin(call, invocation, &error))
        refuse(error);
    if (call->context.settings.disable)
        pass_through(call);

    process_catch_interrupts();
    if (!call_prepare(call, &error))
        refuse(error);
}

const struct compiler_kind nvcc_kind = {.prepare = prepare_nvcc_call, .run = attempt_run};

static void hold_input(struct job *job)
{
    if (job->plan.unit.reads_stdin) {
        struct text *source = mem_alloc(sizeof *source);
        if (!system_read_stdin(source))
            refuse("cannot read the source from standard input");
        job->input = source;
    }
    job->runs_once = !piped_input_hold(&job->call.command);
    if (job->runs_once) {
        (void)call_check_project(&job->call, &job->plan);
        /* No stage may ask for another attempt with other targets. */
        job->plan.facts.derivations.count = 0;
        /* The stages read the settings for themselves. */
        job->call.context.settings.retries = 0;
        system_set_env("NVCC_SAFE_RETRIES", "0");
    }
}

static struct remembered recall(struct job *job)
{
    const struct remembered memory = remembered_recall(&job->call, &job->plan);
    if (memory.known)
        job->plan = call_plan(&job->call);
    return memory;
}

_Noreturn void compile(const struct compiler_kind *kind, const struct invocation *invocation)
{
    const int64_t started = system_clock_us();
    struct job job = {.kind = kind, .record.start_us = system_time_us()};
    kind->prepare(&job.call, invocation);
    job.plan = call_plan(&job.call);
    struct remembered memory = recall(&job);
    if (call_relies_on_project(&job.call, &job.plan) && !call_check_project(&job.call, &job.plan))
        memory = recall(&job);
    if (job.plan.lost_to_sccache)
        refuse(str_format("sccache runs in front of nvcc-safe, and cannot build a unit that needs "
                          "%s. Remove it from the build command or CMAKE_CUDA_COMPILER_LAUNCHER, "
                          "and set NVCC_SAFE_LAUNCHER=sccache [cache-in-front]",
                          job.plan.lost_to_sccache));
    hold_input(&job);

    const bool looked_ahead = !job.runs_once && look_ahead(&job.call, &job.plan, &memory);
    const struct memory_needs needs = stage_memory_hand_down(&job.call, &job.plan);
    run_until_settled(&job);
    /*
     * The user must see the errors that the compiler itself gives, so a failure is repeated without
     * the shortcuts. Also, a library or compiler may have changed since the repairs were
     * remembered, and no file of the unit shows that.
     */
    if ((memory.known || looked_ahead) && job.attempt.verdict.kind == VERDICT_ORDINARY &&
        !job.attempt.output.released) {
        remembered_forget(&memory, &job.call);
        job.first_error = NULL;
        if (replan(&job) ||
            (learn_repairs(&job.call.input, &job.plan, &job.attempt) && replan(&job)))
            run_until_settled(&job);
    }
    if (job.strictly_refused) {
        job.attempt.end = (struct process_end){.status = 1};
        job.attempt.verdict = (struct verdict){VERDICT_ORDINARY, "a wanted GPU cannot be covered"};
    }
    const struct change *fatal_warning = apply_werror(&job);
    settle_outputs(&job);
    if (process_succeeded(&job.attempt.end)) {
        remembered_keep(&memory, &job.call, &job.plan, &job.attempt.journal);
        look_ahead_inform_build(&job.call);
        note_results(&job);
        stage_memory_keep(&job.call, &job.plan, &needs, &job.record.stages);
    }
    if (job.attempt.verdict.kind == VERDICT_ORDINARY && !job.plan.refusals.count)
        job.advice = advice_for(&job.call, &job.plan, &job.attempt.output);
    language_restore(&job.attempt);
    if (!job.advice.count && !fatal_warning && kind->needs_no_record &&
        kind->needs_no_record(&job.call, &job.plan, &job.attempt)) {
        output_release(&job.attempt.output);
        fail_if_undelivered(&job);
    } else {
        complete_record(&job, system_clock_us() - started);
        if (fatal_warning)
            fail_for_warning(&job, fatal_warning);
        if (!process_interrupted())
            print_results(&job);
        fail_if_undelivered(&job);
        mask_unlogged_secrets(&job);
        log_add(job.call.context.cache, &job.record);
    }
    cache_close(job.call.context.cache);
    process_exit_if_interrupted();
    process_exit_like(&job.attempt.end);
}

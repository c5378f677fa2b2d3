#include "wrapper/call/attempt.h"

#include "cache/record.h"
#include "rules/judge.h"
#include "wrapper/base/display.h"
#include "wrapper/base/path.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/call/compiler_cache.h"
#include "wrapper/call/leftovers.h"
#include "wrapper/call/nvcc_process.h"
#include "wrapper/call/remembered_repairs.h"
#include "wrapper/call/supervision.h"
#include "wrapper/crash/recovery.h"
#include "wrapper/crash/reproducer.h"
#include "wrapper/edit/edit.h"
#include "wrapper/shim/stage_run.h"

struct runner {
    const struct call *call;
    const struct plan *plan;
    const struct text *input;
    struct launch launch;
    struct attempt attempt;
};

/* What is asked of the journal while nvcc runs. */
struct watch {
    const struct runner *runner;
    const struct supervision *supervision;
    struct words *reported;
};

static bool users_program_started(const void *context)
{
    const struct watch *watch = context;
    return supervision_report(watch->supervision).users_program_started;
}

static void report_overdue_stages(const void *context)
{
    const struct watch *watch = context;
    const struct plan *plan = watch->runner->plan;
    const int timeout = watch->runner->call->context.settings.timeout_seconds;
    const struct journal journal = supervision_report(watch->supervision);
    LIST_EACH (const struct stage, stage, &journal.overdue)
        if (!plan->unit.probe && words_add_once(watch->reported, stage_describe(*stage)))
            say("%s has worked on %s for %s. %s", stage_describe(*stage),
                unit_name(&plan->unit, &plan->command),
                duration_name((int64_t)shim_options_patience_ms(timeout) * 1000),
                timeout ? str_format("It counts as hung after %d s", timeout)
                        : "If it hangs, NVCC_SAFE_TIMEOUT=SECONDS stops it, retries it and saves a "
                          "reproducer");
}

/* What nvcc starts last under --run, or NULL. */
static const char *users_program(const struct plan *plan)
{
    const struct words outputs = unit_outputs(&plan->unit, &plan->command);
    if (!plan->unit.runs_program || !outputs.count)
        return NULL;
    const char *path = outputs.at[0];
    return *path_extension(path) ? path : str_format("%s%s", path, platform.program_suffix);
}

static struct supervision supervise(const struct runner *runner)
{
    const struct plan *plan = runner->plan;
    if (!runner->launch.supervised)
        return (struct supervision){0};
    return supervision_begin(&(struct shim_options){
        .nvcc = runner->call->compiler.path,
        .users_program = users_program(plan),
        .slots = {plan->slots, runner->call->input.job_server},
        .edits = plan->stage_edits,
        .facts = plan->facts,
        .idle_verdicts = rules_idle_verdicts(&runner->call->context.rules),
        .lists_headers = remembered_has_news(runner->call),
        .wait_seconds = runner->call->context.settings.wait_seconds,
        .timeout_seconds = runner->call->context.settings.timeout_seconds,
    });
}

static struct verdict judge_run(const struct runner *runner)
{
    const struct attempt *attempt = &runner->attempt;
    if (process_succeeded(&attempt->end))
        return (struct verdict){VERDICT_SUCCESS, NULL};
    if (process_interrupted())
        return (struct verdict){VERDICT_STOPPED, "interrupted"};
    if (journal_has(&attempt->journal, FINDING_UNREADY, RULE_LOCK_STEP))
        return (struct verdict){VERDICT_ORDINARY, "the unit needs lock-step"};
    if (journal_has(&attempt->journal, FINDING_UNREADY, RULE_NEWER_CODE))
        return (struct verdict){VERDICT_ORDINARY, "the unit has code for newer GPUs"};
    if (attempt->journal.failures.count)
        return attempt->journal.failures.at[0].verdict;
    /* The user's program is never retried, however it ends. */
    if (runner->plan->unit.runs_program && attempt->journal.users_program_started)
        return (struct verdict){VERDICT_STOPPED,
                                str_format(ERROR_OF_PROGRAM "exit status %d", attempt->end.status)};
    if (runner->plan->unit.runs_program && !attempt->journal.driver_pid)
        return (struct verdict){VERDICT_STOPPED, str_format("exit status %d", attempt->end.status)};
    return judge(&runner->call->context.rules, STAGE_NVCC, &attempt->end, &attempt->output);
}

static struct verdict run_once(void *context, enum gate_company company, const char *option)
{
    (void)option;
    struct runner *runner = context;
    struct attempt *attempt = &runner->attempt;
    const struct plan *plan = runner->plan;
    const struct supervision supervision = supervise(runner);

    struct process process = runner->launch.process;
    process.environment = words_from(&process.environment, 0);
    words_extend(&process.environment, &supervision.environment);
    process.input = runner->input;
    process.streams = STREAMS_HELD;
    const struct watch watch = {runner, &supervision, &(struct words){0}};
    process.context = &watch;
    process.patience_ms = shim_options_patience_ms(runner->call->context.settings.timeout_seconds);
    process.when_overdue = report_overdue_stages;
    if (plan->unit.runs_program) {
        /* Without supervision, we cannot know when the compiler ends and the program begins. */
        process.streams = supervision.journal ? STREAMS_HELD : STREAMS_INHERITED;
        process.should_release = users_program_started;
    }

    output_discard(&attempt->output);
    attempt->output.released = process.streams == STREAMS_INHERITED;
    outputs_discard(&attempt->outputs);
    const struct drafts drafts = outputs_drafts(&attempt->outputs);
    /* Under --run, nvcc itself needs the program. A launcher has been given the draft's name. */
    if (!plan->launcher)
        journal_drafts(supervision.journal, &drafts, plan->unit.runs_program ? 0 : system_pid());
    /* Supervised stages pass the gate themselves, one by one. */
    if (!supervision.journal && !plan->unit.runs_program)
        (void)gate_enter(company, runner->call->context.settings.wait_seconds);
    attempt->end = process_run(&process, &attempt->output);
    gate_leave();

    outputs_name_in(&attempt->outputs, &attempt->output);
    attempt->journal = supervision_report(&supervision);
    attempt->runs++;
    if (attempt->end.peak_kb > attempt->peak_kb)
        attempt->peak_kb = attempt->end.peak_kb;
    LIST_EACH (const struct span, span, &attempt->journal.spans)
        LIST_PUSH(&attempt->spans, *span);
    LIST_EACH (const struct crash, crash, &attempt->journal.crashes) {
        LIST_PUSH(&attempt->crashes, *crash);
        attempt->runs += crash->reruns;
    }

    const struct verdict verdict = judge_run(runner);
    if (process_interrupted() || verdict_is_crash(verdict.kind))
        leftovers_remove_temporary(attempt->journal.driver_pid ? attempt->journal.driver_pid
                                                               : attempt->end.pid);
    /* Once the user's program has started, the attempt is final. */
    const bool may_have_started =
        plan->unit.runs_program && verdict.kind == VERDICT_STOPPED && !process_interrupted();
    if (attempt->journal.users_program_started || may_have_started)
        attempt->outputs = (struct outputs){0};
    return verdict;
}

static void recover_whole_command(struct runner *runner)
{
    const struct call *call = runner->call;
    const struct plan *plan = runner->plan;
    struct attempt *attempt = &runner->attempt;
    const struct text excerpt = output_excerpt(&attempt->output);
    struct crash_context scene = {.argv = attempt->argv,
                                  .environment = plan->environment,
                                  .nvcc = call->compiler.path,
                                  .status = attempt->end.status,
                                  .verdict = attempt->verdict,
                                  .output = text_string(&excerpt)};
    const struct recovery recovery = {
        .settings = &call->context.settings, .rerun = run_once, .context = runner};
    struct crash crash = recovery_run(&recovery, &attempt->verdict);
    if (process_interrupted())
        return;
    scene.crash = &crash;
    const struct named_targets named = plan_named_targets(&plan->command, &call->input);
    crash.bundle = reproducer_for_command(&call->context.settings, &scene, &plan->command,
                                          &plan->unit, &named.list, runner->input);
    LIST_PUSH(&attempt->crashes, crash);
}

static void wait_out_locks(struct runner *runner)
{
    enum { FIRST_PAUSE_MS = 250, DOUBLINGS = 4 };
    const struct context *context = &runner->call->context;
    struct attempt *attempt = &runner->attempt;
    const struct verdict first = attempt->verdict;
    const struct rule *rule = judge_lock(&context->rules, &first);
    int tries = 1;
    for (; judge_lock(&context->rules, &attempt->verdict) && tries <= context->settings.retries;
         tries++) {
        system_sleep_ms(FIRST_PAUSE_MS << (tries <= DOUBLINGS ? tries - 1 : DOUBLINGS));
        attempt->verdict = run_once(runner, GATE_SHARED, NULL);
    }
    if (rule && tries > 1)
        changes_add(&attempt->warnings, rule,
                    str_format("ran %d times, with pauses, after \"%s\"", tries, first.message));
}

static struct outputs watch_outputs(const struct call *call, const struct plan *plan)
{
    const struct words paths = unit_outputs(&plan->unit, &plan->command);
    /* MSVC writes the name of its output into the object. */
    const bool takes_drafts =
        plan->launcher ? launcher_takes_draft(plan) : call->toolkit.supervised && !platform.windows;
    return outputs_watch(plan, &paths, takes_drafts ? OUTPUTS_AS_DRAFTS : OUTPUTS_IN_PLACE);
}

struct attempt attempt_run(const struct call *call, const struct plan *plan,
                           const struct text *input)
{
    const struct outputs outputs = watch_outputs(call, plan);
    struct runner runner = {
        call, plan, input, launch_prepare(call, plan, &outputs), {.outputs = outputs}};
    struct attempt *attempt = &runner.attempt;
    attempt->argv = runner.launch.plain_argv;
    attempt->verdict = run_once(&runner, GATE_SHARED, NULL);
    wait_out_locks(&runner);
    /* A stage that is reported as failed has already been retried. */
    if (verdict_is_crash(attempt->verdict.kind) && !attempt->journal.failures.count)
        recover_whole_command(&runner);
    launch_finish(&runner.launch);
    return *attempt;
}

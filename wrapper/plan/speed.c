#include "wrapper/plan/speed.h"

#include "wrapper/base/path.h"
#include "wrapper/edit/edit.h"

/* ccache stores whatever -o names. sccache reads nvcc's stages, and knows only those of an object.
 */
static bool makes_cacheable_output(const struct plan *plan, const char *cache)
{
    const struct command *command = &plan->command;
    if (command_has(command, "-ptx") || command_has(command, "-cubin") ||
        command_has(command, "-fatbin"))
        return str_equal(path_program(cache), "ccache") && plan->unit.has_cuda_source &&
               plan->unit.mode > MODE_PREPROCESS && plan->unit.mode <= MODE_COMPILE;
    return plan->unit.mode == MODE_COMPILE &&
           (command_has(command, "-c") || command_has(command, "-dc"));
}

static bool is_cacheable(const struct plan *plan, const char *cache)
{
    const struct command *command = &plan->command;
    return makes_cacheable_output(plan, cache) && plan->unit.sources.count == 1 &&
           !plan->unit.reads_stdin &&
           !(command_traits(command) & (OPTION_SHOWS_STAGES | OPTION_LEAVES_FILES)) &&
           !command_has(command, "-odir");
}

/* sccache 0.11 loses all but one cubin of a virtual architecture, and the compile fails. */
static bool reuses_ptx(const struct plan *plan, const struct plan_input *input)
{
    const struct named_targets named = plan_named_targets(&plan->command, input);
    LIST_EACH (const struct target, a, &named.list)
        LIST_EACH (const struct target, b, &named.list)
            if (a < b && a->code.kind == CODE_MACHINE && b->code.kind == CODE_MACHINE &&
                arch_equal(a->from, b->from))
                return true;
    return false;
}

/* sccache runs the stages itself, in its server, where our shim is not. */
static const char *beyond_sccache(const struct plan *plan, const struct plan_input *input)
{
    WORDS_EACH (edit, &plan->stage_edits)
        if (firings_find(&input->evidence.firings, *edit))
            return *edit;
    /* Every CUDA unit has the others, but they seldom find anything in code that is not old. */
    if (plan->retargets)
        return RULE_LOCK_STEP;
    if (plan->facts.old && words_contain(&plan->stage_edits, RULE_MISSING_FENCE))
        return "the checks of old kernels";
    if (plan->facts.guard == GUARD_ALWAYS)
        return "the guard";
    return reuses_ptx(plan, input) ? "two GPUs' machine code from one PTX" : input->source_needs;
}

static void choose_launcher(struct plan *plan, const struct plan_input *input)
{
    const char *launcher = input->settings->launcher;
    if (!launcher || !is_cacheable(plan, launcher))
        return;
    const struct firing *failure = firings_find(&input->evidence.firings, "launcher-failed");
    const struct rule *bypass = rules_enabled(input->rules, "launcher-bypass");
    const bool is_sccache = str_equal(path_program(launcher), "sccache");
    const char *obstacle = is_sccache ? beyond_sccache(plan, input) : NULL;
    if (failure)
        changes_add(&plan->warnings, failure->rule,
                    str_format("compiled without the cache (%s)", failure->captures.at[0]));
    else if (obstacle && bypass)
        changes_add(&plan->changes, bypass,
                    str_format("did not use sccache for a unit that needs %s", obstacle));
    else
        plan->launcher = is_sccache ? LAUNCHER_SCCACHE : LAUNCHER_CCACHE;
}

static void choose_threads(struct plan *plan, const struct plan_input *input)
{
    const struct rule *rule = rules_enabled(input->rules, "threads");
    /* Only our shim can take a slot of make's for each stage, and not on Windows. */
    const bool can_share = input->toolkit->supervised && plan->launcher != LAUNCHER_SCCACHE &&
                           plan->unit.host != HOST_MSVC;
    if (!rule || input->spare_threads < 2 || !plan->unit.has_cuda_source ||
        plan->unit.mode < MODE_COMPILE || command_has(&plan->command, "-t") ||
        (input->job_server && !can_share) ||
        version_compare(input->toolkit->version, (struct version){11, 2}) < 0)
        return;
    /* With threads, nvcc holds back the output of the user's program, and loses its status. */
    if (plan->unit.runs_program)
        return;
    /* With one virtual architecture there is nothing long to run side by side. */
    const struct named_targets named = plan_named_targets(&plan->command, input);
    const size_t passes = targets_virtual(&named.list).count;
    if (passes < 2)
        return;
    const int all = (int)passes + 1;
    const int at_once = all < input->spare_threads ? all : input->spare_threads;
    /* With a thread for each pass, nvcc starts a stage as soon as it can, and we choose the order.
     */
    plan->threads = can_share ? all : at_once;
    plan->slots = can_share ? at_once : 0;
    changes_add(&plan->changes, rule,
                input->job_server ? "compiled the targets in parallel, on make's free job slots"
                                  : "compiled the targets in parallel, on idle cores");
}

void plan_speed(struct plan *plan, const struct plan_input *input)
{
    if (plan->unit.probe)
        return;
    const struct rule *in_front = rules_enabled(input->rules, "cache-in-front");
    if (in_front && input->cache_in_front && plan->unit.sources.count)
        changes_add(&plan->warnings, in_front,
                    str_format("%s runs in front of nvcc-safe; remove it from the build command or "
                               "CMAKE_CUDA_COMPILER_LAUNCHER, and set NVCC_SAFE_LAUNCHER=%s",
                               input->cache_in_front, input->cache_in_front));
    /* sccache runs what a dry run lists, and shows that run's messages only if it fails. */
    if (in_front && str_equal(input->cache_in_front, "sccache") && plan->changes.count &&
        command_has(&plan->command, "-dryrun"))
        plan->lost_to_sccache = beyond_sccache(plan, input);
    const struct rule *moved = rules_enabled(input->rules, "cache-moved");
    if (moved && input->moved_cache && is_cacheable(plan, input->moved_cache))
        changes_add(&plan->changes, moved,
                    str_format("moved %s behind nvcc-safe", input->moved_cache));
    choose_launcher(plan, input);
    choose_threads(plan, input);
}

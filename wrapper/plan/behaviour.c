/* What keeps old units computing what they did on the GPUs of their day. */
#include "wrapper/base/path.h"
#include "wrapper/cuda/quoting.h"
#include "wrapper/edit/edit.h"
#include "wrapper/plan/targets.h"

#include <string.h>

static enum retargeting retargeting_of(const struct targeting *work)
{
    LIST_EACH (const struct target, target, &work->targets)
        if (target->code.kind == CODE_LTO || work->lto)
            return RETARGETING_BYPASSED;
    return work->input->retargeting;
}

static void include_first(struct command *command, const char *header)
{
    struct words words = WORDS("-include", quote_list_item(header));
    LIST_EACH (struct argument, argument, &command->arguments) {
        if (!argument_is(argument, "-include"))
            continue;
        const struct words former = argument_words(argument);
        words_extend(&words, &former);
        command_replace(command, argument, &words);
        command_settle(command);
        return;
    }
    command_append(command, &words);
}

/* Any other forced header may bring CUB in, which must find this one's macro defined. */
static void tell_ptx_version(struct plan *plan, const struct rule *rule)
{
    const char *header = rule_header(rule, "ptx_version.h");
    const struct words included = command_list(&plan->command, "-include");
    if (!words_contain(&included, header))
        include_first(&plan->command, header);
    plan->facts.tells_ptx_version = true;
}

/* Where no stage is seen, the compiler's errors are all that tells of the code. */
static bool showed_old_warp_code(const struct targeting *work)
{
    const struct firings *firings = &work->input->evidence.firings;
    return work->input->settings->legacy == LEGACY_AUTO &&
           (firings_find(firings, "warp-intrinsics") || firings_find(firings, RULE_OLD_WARP_PTX));
}

/* The stages have the last word: they give it to any unit whose code needs it, and to none that it
 * would hang. */
static void plan_lock_step(const struct targeting *work, const struct rule *rule)
{
    struct plan *plan = work->plan;
    const struct gpus numbers = targets_virtual(&work->targets);
    const char *because = work->input->settings->legacy == LEGACY_ON
                              ? "`legacy` is on"
                              : "all targets are older than sm_70";
    /* Code from a virtual architecture before Volta has it already, by NVIDIA's own documentation.
     */
    if (numbers.at[numbers.count - 1] < ARCH_VOLTA) {
        if (work->age.expects_lock_step && (work->replaced || plan->additions.count))
            changes_add(&plan->changes, rule,
                        str_format("kept warps in lock-step, as on old GPUs, by compiling from "
                                   "compute_%d, because %s",
                                   numbers.at[numbers.count - 1], because));
        return;
    }
    const bool supervised = work->input->toolkit->supervised;
    const enum retargeting retargeting = plan->facts.retargeting;
    const struct rule *warning = rules_enabled(work->input->rules, RULE_NO_LOCK_STEP);
    if (!supervised || retargeting == RETARGETING_FAILS || retargeting == RETARGETING_BYPASSED) {
        if (warning && (work->age.expects_lock_step || showed_old_warp_code(work)))
            changes_add(&plan->warnings, warning,
                        str_format("%s cannot keep lock-step scheduling (%s)",
                                   unit_name(&plan->unit, &plan->command),
                                   supervised || retargeting == RETARGETING_BYPASSED
                                       ? retargeting_obstacle(retargeting)
                                       : "this nvcc's stages cannot be supervised"));
        return;
    }
    plan->retargets = work->age.expects_lock_step;
    if (work->age.expects_lock_step || work->input->evidence.needs_lock_step)
        tell_ptx_version(plan, rule);
    if (work->age.expects_lock_step)
        changes_add(&plan->changes, rule,
                    str_format("kept warps in lock-step, as on old GPUs, because %s", because));
}

/* Modern code often ends a function after a switch that covers every case, and is left alone. */
static const struct rule *missing_return_rule(const struct targeting *work)
{
    const struct firings *firings = &work->input->evidence.firings;
    const struct firing *firing = firings_find(firings, "missing-return");
    const bool is_old = work->age.expects_lock_step || work->age.age == AGE_OLD;
    if (!firing && is_old)
        firing = firings_find(firings, "partly-missing-return");
    if (firing)
        return firing->withdrawn ? NULL : firing->rule;
    /* With warnings off there can be no evidence. */
    return is_old && command_has(&work->plan->command, "-w")
               ? rules_enabled(work->input->rules, "missing-return")
               : NULL;
}

/*
 * g++ takes the end of a function that returns nothing for unreachable, unless it is asked to check
 * what is unreachable but not returns. Trapping in place of reporting needs no run-time library.
 */
static void allow_missing_returns(const struct targeting *work)
{
    struct plan *plan = work->plan;
    const struct rule *rule = missing_return_rule(work);
    if (!rule || plan->unit.host == HOST_MSVC || plan->unit.mode < MODE_COMPILE ||
        !plan->unit.sources.count || command_has(&plan->command, "-fatbin"))
        return;
    /* A project's own sanitizer options must keep their meaning. */
    LIST_EACH (const struct argument, argument, &plan->command.arguments)
        if (strstr(argument_spelling(argument), "-fsanitize") ||
            strstr(argument_spelling(argument), "-fno-strict-return"))
            return;
    const struct words words = WORDS(
        "-Xcompiler",
        plan->unit.host == HOST_CLANG
            ? "-fno-strict-return"
            : "-fsanitize=unreachable,-fno-sanitize=return,-fsanitize-undefined-trap-on-error");
    command_append(&plan->command, &words);
    changes_add(&plan->changes, rule, "made functions that lack a return statement return safely");
}

void targeting_keep_meaning(const struct targeting *work)
{
    struct plan *plan = work->plan;
    if (plan->unit.probe || plan->unit.mode == MODE_PREPROCESS || work->doomed)
        return;
    allow_missing_returns(work);
    if (!plan->unit.has_cuda_source)
        return;

    if (work->named.origin == TARGETS_NUMBERED && work->age.oldest_target)
        plan->facts.named = targets_virtual(&work->named.list);
    plan->facts.before_volta = work->age.only_old_targets;
    plan->facts.retargeting = retargeting_of(work);
    const struct rule *lock_step = rules_enabled(work->input->rules, RULE_LOCK_STEP);
    if (lock_step && work->input->settings->legacy != LEGACY_OFF)
        plan_lock_step(work, lock_step);
}

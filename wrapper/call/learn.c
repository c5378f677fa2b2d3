#include "wrapper/call/learn.h"

#include "wrapper/call/withdraw.h"
#include "wrapper/edit/edit.h"
#include "wrapper/survey/own_copies.h"
#include "wrapper/toolchain/host_compiler.h"

#include <string.h>

/* The unit compiles without this repair, so it is undone like one that a warning asked for. */
static bool learn_asked_repair(struct plan_input *input, const struct finding *finding)
{
    const struct rule *rule = rules_enabled(input->rules, finding->rule);
    const struct words captures = WORDS("", finding->words);
    LIST_EACH (const struct firing, known, &input->evidence.firings)
        if (known->rule == rule && words_equal(&known->captures, &captures))
            return false;
    LIST_PUSH(&input->evidence.firings,
              (struct firing){rule,
                              captures,
                              {place_file(finding->place), finding->place.line},
                              .by_warning = true,
                              .errors_found.whole = true});
    return true;
}

bool learn_needs(struct plan_input *input, const struct attempt *attempt)
{
    struct evidence *evidence = &input->evidence;
    const size_t known = evidence->newer_code.count;
    bool needs_repair = false;
    LIST_EACH (const struct finding, finding, &attempt->journal.findings) {
        if (finding->kind == FINDING_UNREADY &&
            str_among(finding->rule, RULE_AUTHORS_ARCH " " RULE_EAGER_LOADING))
            needs_repair |= learn_asked_repair(input, finding);
        int arch = 0;
        if (finding->kind == FINDING_UNREADY && str_equal(finding->rule, RULE_NEWER_CODE) &&
            gpu_parse(finding->words, &arch))
            gpus_add(&evidence->newer_code, arch);
    }
    const bool needs_lock_step = !evidence->needs_lock_step &&
                                 journal_has(&attempt->journal, FINDING_UNREADY, RULE_LOCK_STEP);
    evidence->needs_lock_step |= needs_lock_step;
    return needs_lock_step || needs_repair || evidence->newer_code.count > known;
}

bool learn_repairs(struct plan_input *input, const struct plan *plan, const struct attempt *attempt)
{
    const enum verdict_kind kind = attempt->verdict.kind;
    if (kind != VERDICT_SUCCESS && kind != VERDICT_ORDINARY)
        return false;
    const struct circumstances circumstances = plan_circumstances(plan, input);
    const struct firings fired = rules_fired_by(
        input->rules, &circumstances, &attempt->output,
        kind == VERDICT_SUCCESS ? ATTEMPT_SUCCEEDED : ATTEMPT_FAILED, &input->evidence.firings);
    const struct error_tally errors = fired.count ? errors_of(attempt) : (struct error_tally){0};
    LIST_EACH (struct firing, firing, &fired) {
        firing->errors_found = errors;
        own_copies_find(firing, input);
        if (host_compiler_investigate(firing, plan, input->toolkit))
            LIST_PUSH(&input->evidence.firings, *firing);
    }
    return fired.count > 0;
}

bool learn_harmful_repairs(struct plan_input *input, const struct plan *plan,
                           const struct attempt *attempt)
{
    return attempt->verdict.kind == VERDICT_ORDINARY && withdraw_repairs(input, plan, attempt);
}

/* The stage worked on this addition and on nothing else. */
static bool is_stage_of(const struct addition *addition, struct stage stage)
{
    if (stage.kind == STAGE_PTXAS || stage.kind == STAGE_NVLINK)
        return stage.arch == addition->target.code.arch.number;
    return addition->fresh && stage.arch == addition->target.from.number;
}

/*
 * A fresh virtual architecture changes __CUDA_ARCH_LIST__, which every stage sees. Reused PTX
 * reaches only ptxas and the tools after it, so an error in the source is never compiled twice.
 */
static bool may_be_behind(const struct addition *addition, const struct attempt *attempt)
{
    const struct journal *journal = &attempt->journal;
    if (addition->fresh || journal->failures.count)
        return addition->fresh || journal->failures.at[0].stage.kind == STAGE_FATBINARY;
    const char *message = attempt->verdict.message;
    return verdict_is_crash(attempt->verdict.kind) || str_starts(message, "ptxas") ||
           str_starts(message, "nvlink") || str_starts(message, "fatbinary") ||
           (str_starts(message, "nvcc") && (strstr(message, "sm_") || strstr(message, "compute_") ||
                                            strstr(message, "GPU") || strstr(message, "gencode")));
}

static void give_up(struct evidence *evidence, const struct addition *addition, const char *why)
{
    if (addition->gpu)
        LIST_PUSH(&evidence->lost_gpus, (struct lost_gpu){addition->gpu, why});
    else
        evidence->additions_failed = true;
}

bool learn_lost_targets(struct plan_input *input, const struct plan *plan,
                        const struct attempt *attempt)
{
    const enum verdict_kind kind = attempt->verdict.kind;
    if (kind != VERDICT_ORDINARY && !verdict_is_crash(kind))
        return false;
    bool found = false;
    LIST_EACH (const struct addition, addition, &plan->additions) {
        LIST_EACH (const struct stage_failure, failure, &attempt->journal.failures) {
            if (is_stage_of(addition, failure->stage)) {
                give_up(&input->evidence, addition, failure->verdict.message);
                found = true;
                break;
            }
        }
    }
    if (found)
        return true;

    /*
     * The most likely cause goes first. The other targets are tried again, and may be dropped
     * later.
     */
    bool any_fresh = false;
    LIST_EACH (const struct addition, addition, &plan->additions)
        any_fresh = any_fresh || addition->fresh;
    LIST_EACH (const struct addition, addition, &plan->additions) {
        if (addition->fresh == any_fresh && may_be_behind(addition, attempt)) {
            give_up(&input->evidence, addition, attempt->verdict.message);
            found = true;
        }
    }
    return found;
}

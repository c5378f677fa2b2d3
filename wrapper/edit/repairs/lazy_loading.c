/*
 * Since CUDA 12.2 a kernel is loaded at its first launch, which may wait for those that are
 * running. If one of them waits for this one, both hang.
 *
 * Takes:  while (!*flag) {}  where only another kernel writes the flag
 * Leaves: atomicAdd(count, 1); while (*count < gridDim.x) {}
 */
#include "wrapper/edit/repairs/repairs.h"

static bool signals(const struct ptx_function *function)
{
    LIST_EACH (const struct ptx_statement, statement, &function->statements)
        if ((statement->traits & PTX_GLOBAL) &&
            (statement->op == PTX_ATOM ||
             (statement->op == PTX_ST && (statement->traits & PTX_VOLATILE))))
            return function->is_kernel && !ptx_is_library_code(function);
    return false;
}

/* A bare loop round a read of what the kernel itself never writes. */
static bool waits_for_outside(const struct study *study, const struct wait *wait)
{
    enum { LONGEST_BARE_LOOP = 8 };
    const struct flow_step *step = &study->flow.steps[wait->index];
    if (wait->kind != WAIT_POLL || wait->space != SPACE_GLOBAL ||
        step->loop_end - step->loop_start > LONGEST_BARE_LOOP)
        return false;
    for (size_t i = 0; i < study->flow.count; i++)
        if (i != wait->index &&
            (study->effects[i] == EFFECT_OTHER_WRITE || study_may_write(study, i, &wait->address)))
            return false;
    return true;
}

static bool loads_eagerly(const struct edit_subject *subject)
{
    const struct words headers = source_headers(&subject->source);
    WORDS_EACH (header, &headers)
        if (str_ends(*header, "/eager_loading.h"))
            return true;
    return false;
}

static void report(struct edit_subject *subject, struct spot wait, struct results *results)
{
    if (loads_eagerly(subject))
        return;
    const struct place place = subject_place(subject, wait);
    if (edit_is_wanted(subject, RULE_EAGER_LOADING))
        LIST_PUSH(&results->findings,
                  (struct finding){FINDING_UNREADY, RULE_EAGER_LOADING, place, ""});
    else
        results_warn(
            results, RULE_LAZY_LOADING, place,
            str_format("%s waits for a value that it does not write. If a later kernel writes "
                       "it, both may hang: run the program with CUDA_MODULE_LOADING=EAGER",
                       subject_function_name(subject, wait.function)));
}

void find_lazy_loading(struct edit_subject *subject, struct results *results)
{
    if (subject->facts->modern)
        return;
    size_t signalling = 0;
    LIST_EACH (const struct ptx_function, function, &subject->module.functions)
        signalling += signals(function);
    LIST_EACH (const struct ptx_function, function, &subject->module.functions) {
        if (!function->is_kernel || signalling <= signals(function) || !ptx_may_wait(function))
            continue;
        const struct study *study = subject_study(subject, function);
        LIST_EACH (const struct wait, wait, &study->waits) {
            if (!waits_for_outside(study, wait))
                continue;
            report(subject, (struct spot){function, wait->index}, results);
            break;
        }
    }
}

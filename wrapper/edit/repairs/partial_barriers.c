/*
 * Before Volta a barrier counted warps, so one lane arrived for all of its warp. Now it counts
 * threads, and the lanes that skip one are counted when they come to the next.
 *
 * Takes:  if (t < 16) __syncthreads(); __syncthreads();
 * Leaves: if (t >= 16) return; __syncthreads();
 */
#include "wrapper/edit/repairs/repairs.h"

static bool is_block_barrier(const struct ptx_statement *statement)
{
    return statement->op == PTX_BARRIER && ptx_is(statement, "bar") &&
           !ptx_has(statement, "warp arrive") &&
           (ptx_has(statement, "red") || !statement->operands[1].size);
}

static size_t find_partial_barrier(const struct study *study)
{
    const struct ptx_statement *statements = study->function->statements.at;
    const lane_set *lanes = study->values.lanes;
    const struct flow_sets absent = flow_sets_new(&study->flow);
    for (size_t i = 0; i < study->flow.count; i++)
        if (is_block_barrier(&statements[i]) && lanes[i])
            absent.born[i] = (lane_set)~lanes[i];
    flow_spread(&study->flow, &absent);
    /* Those that end, and come to no further barrier, do no harm. */
    lane_set late = 0;
    for (size_t i = 0; i < study->flow.count; i++)
        if (is_block_barrier(&statements[i]))
            late |= (lane_set)absent.before[i] & lanes[i];
    for (size_t i = 0; i < study->flow.count; i++)
        if (absent.born[i] & late)
            return i;
    return NOWHERE;
}

void warn_of_partial_barriers(struct edit_subject *subject, struct results *results)
{
    LIST_EACH (const struct ptx_function, function, &subject->module.functions) {
        size_t barriers = 0;
        LIST_EACH (const struct ptx_statement, statement, &function->statements)
            barriers += subject->facts->old && is_block_barrier(statement);
        const size_t index = barriers > 1 && !ptx_is_library_code(function)
                                 ? find_partial_barrier(subject_study(subject, function))
                                 : NOWHERE;
        if (index != NOWHERE)
            results_warn(
                results, RULE_PARTIAL_BARRIER,
                subject_place(subject, (struct spot){function, index}),
                str_format("only some lanes of a warp reach this __syncthreads() in %s, which may "
                           "now hang or release threads too early. Move it out of the branch",
                           subject_function_name(subject, function)));
    }
}

/*
 * Before Volta a barrier counted warps, so one lane arrived for all of its warp, and a shuffle or a
 * vote never waited. Now both wait for each lane, which may be waiting at another barrier.
 *
 * Takes:  if (i < n) votes = __ballot_sync(0xffffffff, p); __syncthreads();
 * Leaves: votes = __ballot_sync(0xffffffff, i < n && p); __syncthreads();
 */
#include "wrapper/edit/repairs/repairs.h"
#include "wrapper/ptx/divergence.h"

static bool is_warp_call(const struct ptx_statement *statement)
{
    return (statement->op == PTX_SHUFFLE ||
            (statement->op == PTX_BARRIER && ptx_has(statement, "warp"))) &&
           (statement->traits & PTX_SYNC);
}

static bool is_barrier(const struct study *study, size_t index)
{
    return ptx_is_block_barrier(&study->function->statements.at[index]);
}

/* The mask is the last operand, and a shuffle has more of those than are kept. */
static bool has_full_mask(const struct study *study, size_t index)
{
    const struct ptx_statement *statement = &study->function->statements.at[index];
    if (!is_warp_call(statement))
        return false;
    struct slice rest = statement->whole;
    struct slice last = {0};
    for (struct slice word; (word = ptx_next_word(&rest)).size;)
        last = word;
    const struct value mask = values_operand(&study->values, last);
    return value_is_constant(&mask) && (lane_set)mask.offset == ALL_LANES;
}

static void warn(struct edit_subject *subject, const struct ptx_function *function,
                 statement_test *test, struct results *results)
{
    const size_t index = divergence_find(subject_study(subject, function), test);
    if (index == NOWHERE)
        return;
    const char *name = subject_function_name(subject, function);
    const struct place place = subject_place(subject, (struct spot){function, index});
    if (test == is_barrier)
        results_warn(
            results, RULE_PARTIAL_BARRIER, place,
            str_format("if only some lanes of a warp reach this __syncthreads() in %s, it "
                       "may now hang or release threads too early. Move it out of the branch",
                       name));
    else
        results_warn(
            results, RULE_FULL_MASK, place,
            str_format("this mask in %s names all lanes, and the kernel hangs if some skip "
                       "it on their way to a barrier. Take the mask from __ballot_sync "
                       "before the branch",
                       name));
}

void warn_of_parted_lanes(struct edit_subject *subject, struct results *results)
{
    if (subject->facts->modern)
        return;
    LIST_EACH (const struct ptx_function, function, &subject->module.functions) {
        size_t barriers = 0;
        bool has_warp_call = false;
        LIST_EACH (const struct ptx_statement, statement, &function->statements) {
            barriers += ptx_is_block_barrier(statement);
            has_warp_call |= is_warp_call(statement);
        }
        if (ptx_is_library_code(function))
            continue;
        if (barriers > 1)
            warn(subject, function, is_barrier, results);
        if (barriers && has_warp_call)
            warn(subject, function, has_full_mask, results);
    }
}

#include "wrapper/ptx/divergence.h"

/* Each takes two bits of a set. Further branches of a function are not looked into. */
enum { MOST_BRANCHES = 32, MOST_JOINED_TESTS = 4 };

bool ptx_is_block_barrier(const struct ptx_statement *statement)
{
    return statement->op == PTX_BARRIER && ptx_is(statement, "bar") &&
           !ptx_has(statement, "warp arrive") &&
           (ptx_has(statement, "red") || !statement->operands[1].size);
}

/* What a block's first thread adds to its number is taken for a multiple of the warp's size. */
static bool bound_lies_in_warp(const struct ptx_statement *comparison, const struct value *lane,
                               const struct value *bound, bool lane_is_first)
{
    if (lane->stride != 1 || lane->varying || value_varies(bound) || bound->warp_stride)
        return false;
    if (ptx_has(comparison, "eq ne"))
        return value_is_constant(bound);
    if (bound->uniform || bound->root)
        return (bound->uniform + bound->root) % WARP_LANES && !bound->from_rounding &&
               !bound->from_launch_size;
    const bool includes_bound = ptx_has(comparison, lane_is_first ? "le gt ls hi" : "ge lt hs lo");
    return (bound->offset + includes_bound - lane->offset) % WARP_LANES;
}

static bool differs_between_lanes(const struct study *study, struct slice predicate, int depth)
{
    const size_t number = flow_register(&study->flow, ptx_operand_base(predicate));
    if (number == NOWHERE || study->flow.registers[number].definitions.count != 1 ||
        depth == MOST_JOINED_TESTS)
        return false;
    const struct ptx_statement *made =
        &study->function->statements.at[study->flow.registers[number].definitions.at[0]];
    if (made->op == PTX_AND || made->op == PTX_OR || made->op == PTX_NOT)
        return differs_between_lanes(study, made->operands[1], depth + 1) ||
               differs_between_lanes(study, made->operands[2], depth + 1);
    if (made->op != PTX_SETP || (made->traits & PTX_FLOAT))
        return false;
    const struct value a = values_operand(&study->values, made->operands[1]);
    const struct value b = values_operand(&study->values, made->operands[2]);
    return bound_lies_in_warp(made, &a, &b, true) || bound_lies_in_warp(made, &b, &a, false);
}

/* For each branch that parts a warp, one bit for each side, which ends at the first barrier. */
static const uint64_t *sides_reaching(const struct study *study)
{
    const struct flow *flow = &study->flow;
    const struct flow_sets sets = flow_sets_new(flow);
    unsigned count = 0;
    for (size_t i = 0; i < flow->count; i++) {
        const struct ptx_statement *statement = &study->function->statements.at[i];
        const size_t jump = flow->steps[i].jump;
        if (ptx_is_block_barrier(statement))
            sets.killed[i] = UINT64_MAX;
        if (count == MOST_BRANCHES || jump == NOWHERE || i + 1 == flow->count ||
            !statement->guard.size || !differs_between_lanes(study, statement->guard, 0))
            continue;
        sets.before[jump] |= UINT64_C(1) << 2 * count;
        sets.before[i + 1] |= UINT64_C(2) << 2 * count;
        sets.killed[i] = UINT64_C(3) << 2 * count++;
    }
    flow_spread(flow, &sets);
    return sets.before;
}

static uint64_t other_sides(uint64_t sides)
{
    const uint64_t jumps = UINT64_C(0x5555555555555555);
    return (sides & jumps) << 1 | (sides >> 1 & jumps);
}

size_t divergence_find(const struct study *study, statement_test *test)
{
    if (study->flow.jumps_anywhere)
        return NOWHERE;
    const uint64_t *sides = sides_reaching(study);
    uint64_t waiting = 0;
    for (size_t i = 0; i < study->flow.count; i++)
        if (ptx_is_block_barrier(&study->function->statements.at[i]))
            waiting |= sides[i];
    for (size_t i = 0; i < study->flow.count; i++)
        if ((other_sides(sides[i]) & ~sides[i] & waiting) && test(study, i))
            return i;
    return NOWHERE;
}

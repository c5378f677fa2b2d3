#include "wrapper/ptx/handoffs.h"

#define AFTER_STOP_FLAG (UINT64_C(1) << 63)

struct roots LIST(uint64_t);

bool space_may_be_global(enum space space)
{
    return space == SPACE_GLOBAL || space == SPACE_UNKNOWN;
}

bool wait_orders_data(const struct wait *wait)
{
    return space_may_be_global(wait->space);
}

void wait_start_flow(const struct study *study, const struct wait *wait,
                     const struct flow_sets *sets, uint64_t bits)
{
    if (wait->kind != WAIT_STOP_FLAG) {
        sets->born[wait->index] |= bits;
    } else if (wait->resumes < study->flow.count) {
        sets->before[wait->resumes] |= AFTER_STOP_FLAG;
        sets->killed[study->flow.steps[wait->index].loop_start] |= AFTER_STOP_FLAG;
    }
}

bool handoffs_are_internal(const struct handoffs *handoffs)
{
    const bool is_traced = handoffs->received != ANY_ARRAY && handoffs->published != ANY_ARRAY;
    return is_traced && (handoffs->published & handoffs->received);
}

static bool sets_back(const struct study *study, size_t index, const struct wait *wait)
{
    const struct value stored =
        values_operand(&study->values, study->function->statements.at[index].operands[1]);
    return study->effects[index] == EFFECT_STORE && value_is_constant(&stored) &&
           value_equal(&study->values.addresses[index], &wait->address);
}

bool wait_is_for_outside(const struct study *study, const struct wait *wait)
{
    if (wait->kind == WAIT_LAST_BLOCK || wait->kind == WAIT_STOP_FLAG || wait->is_lock)
        return false;
    for (size_t i = 0; i < study->flow.count; i++)
        if (study_may_write(study, i, &wait->address) &&
            space_may_be_global(study_space(study, i)) && !sets_back(study, i, wait))
            return false;
    return true;
}

static array_set array_of(struct roots *roots, const struct value *address)
{
    enum { MOST_ARRAYS = 64 };
    size_t number = 0;
    while (number < roots->count && roots->at[number] != address->root)
        number++;
    if (!address->root || address->origin <= ORIGIN_LOADED || number == MOST_ARRAYS)
        return ANY_ARRAY;
    if (number == roots->count)
        LIST_PUSH(roots, address->root);
    return UINT64_C(1) << number;
}

/* printf and assert touch none of the program's arrays. */
static bool may_touch_any(const struct study *study, size_t index)
{
    const struct ptx_statement *statement = &study->function->statements.at[index];
    if (statement->op == PTX_CALL)
        return !calls_print(statement);
    return statement->op == PTX_SUST || ptx_is(statement, "suld");
}

static bool accesses_global(const struct study *study, size_t index)
{
    const enum effect effect = study->effects[index];
    return (effect == EFFECT_LOAD || effect == EFFECT_STORE || effect == EFFECT_ATOMIC) &&
           space_may_be_global(study_space(study, index));
}

static bool reads_flag(const struct study *study, size_t index)
{
    LIST_EACH (const struct wait, wait, &study->waits)
        if (value_equal(&wait->address, &study->values.addresses[index]))
            return true;
    return false;
}

static array_set find_received(const struct study *study, const array_set *arrays)
{
    enum { AFTER_WAIT = 1, AFTER_LOCK = 2 };
    const struct flow_sets sets = flow_sets_new(&study->flow);
    LIST_EACH (const struct wait, wait, &study->waits)
        if (wait_orders_data(wait))
            wait_start_flow(study, wait, &sets,
                            wait->is_lock ? AFTER_WAIT | AFTER_LOCK : AFTER_WAIT);
    flow_spread(&study->flow, &sets);

    array_set received = 0;
    for (size_t i = 0; i < study->flow.count; i++) {
        const enum effect effect = study->effects[i];
        const bool returns =
            !study->function->is_kernel && study->function->statements.at[i].op == PTX_END;
        const bool receives =
            effect == EFFECT_LOAD || (effect == EFFECT_STORE && (sets.before[i] & AFTER_LOCK));
        if (sets.before[i] && (returns || may_touch_any(study, i)))
            received = ANY_ARRAY;
        else if (sets.before[i] && receives && !reads_flag(study, i))
            received |= arrays[i];
    }
    return received;
}

static void find_published(const struct study *study, struct handoffs *handoffs)
{
    const struct flow_sets sets = flow_sets_new(&study->flow);
    for (size_t i = 0; i < study->flow.count; i++) {
        sets.born[i] = study->effects[i] == EFFECT_LOAD ? 0 : handoffs->arrays[i];
        handoffs->written |= sets.born[i];
    }
    flow_spread(&study->flow, &sets);
    for (size_t i = 0; i < study->flow.count; i++)
        if (sets.born[i] & handoffs->awaited)
            handoffs->published |= sets.before[i];
}

struct handoffs handoffs_of(const struct study *study)
{
    struct roots roots = {0};
    array_set *arrays = mem_alloc(study->flow.count * sizeof *arrays);
    for (size_t i = 0; i < study->flow.count; i++) {
        if (accesses_global(study, i))
            arrays[i] = array_of(&roots, &study->values.addresses[i]);
        else if (may_touch_any(study, i))
            arrays[i] = ANY_ARRAY;
    }
    struct handoffs handoffs = {.arrays = arrays, .received = find_received(study, arrays)};
    LIST_EACH (const struct wait, wait, &study->waits)
        if (wait_orders_data(wait))
            handoffs.awaited |= array_of(&roots, &wait->address);
    find_published(study, &handoffs);
    return handoffs;
}

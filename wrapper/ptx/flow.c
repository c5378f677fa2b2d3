#include "wrapper/ptx/flow.h"

#include <stdlib.h>
#include <string.h>

struct label {
    struct slice name;
    size_t index;
};
struct labels LIST(struct label);

static int by_name_then_place(const void *a, const void *b)
{
    const struct label *first = a;
    const struct label *second = b;
    if (first->name.size != second->name.size)
        return first->name.size < second->name.size ? -1 : 1;
    const int order = memcmp(first->name.at, second->name.at, first->name.size);
    return order ? order : (first->index > second->index) - (first->index < second->index);
}

/* Inline assembly may repeat a name in blocks of its own, so the nearest is meant. */
static size_t find_label(const struct labels *labels, struct label wanted)
{
    size_t low = 0;
    size_t high = wanted.name.size ? labels->count : 0;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (by_name_then_place(&labels->at[middle], &wanted) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    size_t found = NOWHERE;
    size_t nearest = SIZE_MAX;
    for (size_t i = low ? low - 1 : 0; i <= low && i < labels->count; i++) {
        const struct label *label = &labels->at[i];
        const size_t distance = i < low ? wanted.index - label->index : label->index - wanted.index;
        if (slice_equal(label->name, wanted.name) && distance < nearest) {
            nearest = distance;
            found = label->index;
        }
    }
    return found;
}

static void link_steps(struct flow *flow)
{
    const struct ptx_statement *statements = flow->function->statements.at;
    struct labels labels = {0};
    for (size_t i = 0; i < flow->count; i++)
        if (statements[i].op == PTX_LABEL)
            LIST_PUSH(&labels, (struct label){statements[i].opcode, i});
    if (labels.count)
        qsort(labels.at, labels.count, sizeof *labels.at, by_name_then_place);

    size_t block = 0;
    for (size_t i = 0; i < flow->count; i++) {
        const struct ptx_statement *statement = &statements[i];
        const bool branches = statement->op == PTX_BRANCH;
        flow->steps[i] = (struct flow_step){
            .jump =
                branches ? find_label(&labels, (struct label){statement->operands[0], i}) : NOWHERE,
            .falls = statement->guard.size || (!branches && statement->op != PTX_END),
            .block = block += statement->op == PTX_LABEL,
        };
        flow->jumps_anywhere |= branches && flow->steps[i].jump == NOWHERE;
    }
}

/* From the end, so the stack holds the branches that lead back past the statement at hand. */
static void find_loops(struct flow *flow)
{
    struct indices open = {0};
    for (size_t i = flow->count; i-- > 0;) {
        struct flow_step *step = &flow->steps[i];
        while (open.count && flow->steps[open.at[open.count - 1]].jump > i)
            open.count--;
        if (step->jump <= i)
            LIST_PUSH(&open, i);
        step->in_loop = open.count;
        if (open.count) {
            step->loop_end = open.at[open.count - 1];
            step->loop_start = flow->steps[step->loop_end].jump;
        }
    }
}

bool ptx_defines(const struct ptx_statement *statement)
{
    switch (statement->op) {
    case PTX_LABEL:
    case PTX_MARK:
    case PTX_CALL:
    case PTX_BRANCH:
        return false;
    case PTX_BARRIER:
        return ptx_has(statement, "red");
    default:
        return statement->operands[0].size && *statement->operands[0].at != '[';
    }
}

static size_t slot_of(const struct flow *flow, struct slice name)
{
    const uint64_t hash = hash_bytes(HASH_START, name.at, name.size);
    size_t slot = (size_t)(hash ^ hash >> 32) % flow->register_room;
    while (flow->registers[slot].name.size && !slice_equal(flow->registers[slot].name, name))
        slot = (slot + 1) % flow->register_room;
    return slot;
}

size_t flow_register(const struct flow *flow, struct slice name)
{
    const size_t slot = slot_of(flow, name);
    return flow->registers[slot].name.size ? slot : NOWHERE;
}

static struct slice defined_by(const struct ptx_statement *statement)
{
    return ptx_defines(statement) ? statement->operands[0] : (struct slice){0};
}

static void find_registers(struct flow *flow)
{
    const struct ptx_statement *statements = flow->function->statements.at;
    size_t definitions = 0;
    for (size_t i = 0; i < flow->count; i++)
        for (struct slice rest = defined_by(&statements[i]); ptx_next_word(&rest).size;)
            definitions++;
    flow->register_room = 2 * definitions + 1;
    flow->registers = mem_alloc(flow->register_room * sizeof *flow->registers);
    for (size_t i = 0; i < flow->count; i++) {
        struct slice rest = defined_by(&statements[i]);
        for (struct slice name; (name = ptx_next_word(&rest)).size;) {
            if (char_is_digit(*name.at))
                continue;
            struct flow_register *defined = &flow->registers[slot_of(flow, name)];
            defined->name = name;
            LIST_PUSH(&defined->definitions, i);
        }
    }
}

struct flow flow_of(const struct ptx_function *function)
{
    const size_t count = function->statements.count;
    struct flow flow = {
        .function = function, .count = count, .steps = mem_alloc(count * sizeof *flow.steps)};
    link_steps(&flow);
    find_loops(&flow);
    find_registers(&flow);
    return flow;
}

struct flow_sets flow_sets_new(const struct flow *flow)
{
    uint64_t *all = mem_alloc(3 * flow->count * sizeof *all);
    return (struct flow_sets){all, all + flow->count, all + 2 * flow->count};
}

static void reach(const struct flow *flow, const struct flow_sets *sets, size_t index,
                  uint64_t things, struct indices *work)
{
    if (index < flow->count && (things & ~sets->before[index])) {
        sets->before[index] |= things;
        LIST_PUSH(work, index);
    }
}

/* A set only grows, so each statement is looked at 65 times at most. */
void flow_spread(const struct flow *flow, const struct flow_sets *sets)
{
    struct indices work = {0};
    uint64_t all = 0;
    for (size_t i = flow->count; i-- > 0;) {
        all |= sets->born[i] | sets->before[i];
        if (sets->born[i] | sets->before[i])
            LIST_PUSH(&work, i);
    }
    for (size_t i = 0; flow->jumps_anywhere && i < flow->count; i++)
        if (flow->function->statements.at[i].op == PTX_LABEL)
            reach(flow, sets, i, all, &work);
    while (work.count) {
        const size_t index = work.at[--work.count];
        const uint64_t after = (sets->before[index] & ~sets->killed[index]) | sets->born[index];
        reach(flow, sets, flow->steps[index].jump, after, &work);
        if (flow->steps[index].falls)
            reach(flow, sets, index + 1, after, &work);
    }
}

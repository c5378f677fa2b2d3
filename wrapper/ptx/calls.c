#include "wrapper/ptx/calls.h"

struct slice callee_of(const struct ptx_statement *call)
{
    return call->operands[slice_starts(call->operands[0], "(")];
}

bool calls_print(const struct ptx_statement *call)
{
    return slice_among(callee_of(call), "vprintf __assertfail");
}

static size_t *entry_for(struct calls *calls, struct slice name)
{
    const size_t number = map_number(&calls->names, 0, slice_string(name));
    if (number == calls->by_name.count)
        LIST_PUSH(&calls->by_name, NOWHERE);
    return &calls->by_name.at[number];
}

size_t calls_find(struct calls *calls, struct slice name)
{
    return *entry_for(calls, name);
}

struct calls calls_of(const struct ptx_module *module)
{
    const size_t count = module->functions.count;
    struct calls calls = {.module = module, .callers = mem_alloc(count * sizeof *calls.callers)};
    for (size_t i = 0; i < count; i++)
        *entry_for(&calls, module->functions.at[i].name) = i;
    for (size_t i = 0; i < count; i++) {
        LIST_EACH (const struct ptx_statement, statement, &module->functions.at[i].statements) {
            const size_t callee =
                statement->op == PTX_CALL ? calls_find(&calls, callee_of(statement)) : NOWHERE;
            if (callee != NOWHERE)
                LIST_PUSH(&calls.callers[callee], i);
        }
    }
    return calls;
}

void calls_spread(const struct calls *calls, struct spot *spots)
{
    struct indices work = {0};
    for (size_t i = 0; i < calls->module->functions.count; i++)
        if (spots[i].function)
            LIST_PUSH(&work, i);
    while (work.count) {
        const size_t callee = work.at[--work.count];
        LIST_EACH (const size_t, caller, &calls->callers[callee]) {
            if (spots[*caller].function)
                continue;
            spots[*caller] = spots[callee];
            LIST_PUSH(&work, *caller);
        }
    }
}

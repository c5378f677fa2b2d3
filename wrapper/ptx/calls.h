/* Which functions of a PTX module call which. Functions go by their index in the module. */
#ifndef NVCC_SAFE_CALLS_H
#define NVCC_SAFE_CALLS_H

#include "wrapper/base/map.h"
#include "wrapper/ptx/flow.h"

struct calls {
    const struct ptx_module *module;
    struct map names;
    struct indices by_name;
    struct indices *callers; /* by function */
};

struct calls calls_of(const struct ptx_module *module);
/* NOWHERE if the module has no such body. */
size_t calls_find(struct calls *calls, struct slice name);
struct slice callee_of(const struct ptx_statement *call);
/* Whether it is printf or a failed assert. */
bool calls_print(const struct ptx_statement *call);

/* A statement of a function. */
struct spot {
    const struct ptx_function *function; /* NULL for none */
    size_t index;
};

/* `spots` is by function. One that has none gets that of a function which it reaches by calls. */
void calls_spread(const struct calls *calls, struct spot *spots);

#endif

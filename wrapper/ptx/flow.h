/* The control flow of one PTX function, statement by statement, and its registers. */
#ifndef NVCC_SAFE_FLOW_H
#define NVCC_SAFE_FLOW_H

#include "wrapper/ptx/ptx.h"

#define NOWHERE SIZE_MAX

struct indices LIST(size_t);

struct flow_step {
    size_t jump; /* the label that it may go to, or NOWHERE */
    bool falls;  /* to the next statement */
    size_t block;
    /* The statements from the label to the branch of the smallest loop around it. */
    size_t loop_start, loop_end;
    bool in_loop;
};

struct flow_register {
    struct slice name;
    struct indices definitions;
};

struct flow {
    const struct ptx_function *function;
    size_t count;
    struct flow_step *steps;
    bool jumps_anywhere;             /* some branch's label is not known */
    struct flow_register *registers; /* a hash table, in which a register's slot is its number */
    size_t register_room;
};

struct flow flow_of(const struct ptx_function *function);

/* The number of the register with that name, or NOWHERE if nothing defines one. */
size_t flow_register(const struct flow *flow, struct slice name);
/* Whether its first operand is what it writes. */
bool ptx_defines(const struct ptx_statement *statement);

/* Sets of up to 64 things, one set for each statement. */
struct flow_sets {
    uint64_t *born;   /* added after the statement */
    uint64_t *killed; /* taken away by it, before those are added */
    uint64_t *before; /* what reaches it on some path: the result */
};

struct flow_sets flow_sets_new(const struct flow *flow);
/* Anything in `before` stays there, and spreads like the rest. */
void flow_spread(const struct flow *flow, const struct flow_sets *sets);

#endif

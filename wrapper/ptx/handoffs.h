/* Which arrays of global memory a function passes from one thread to another by way of a wait. */
#ifndef NVCC_SAFE_HANDOFFS_H
#define NVCC_SAFE_HANDOFFS_H

#include "wrapper/ptx/study.h"

/* One bit for each array of a function. An address that cannot be traced may be in any. */
typedef uint64_t array_set;
#define ANY_ARRAY UINT64_MAX

struct handoffs {
    const array_set *arrays; /* by statement: the one that it reads or writes, or none */
    array_set awaited;       /* by a wait */
    array_set written;
    /* What is written on the way to a change of an awaited array. */
    array_set published;
    /* What is read after a wait, other than its flag. Under a lock, also what is written. */
    array_set received;
};

struct handoffs handoffs_of(const struct study *study);

bool space_may_be_global(enum space space);
/* Whether it is on global memory. */
bool wait_orders_data(const struct wait *wait);
/*
 * Makes the bits reach what runs once the wait is over. Call it when `killed` is otherwise
 * complete: the loop of a stop flag is never after that flag.
 */
void wait_start_flow(const struct study *study, const struct wait *wait,
                     const struct flow_sets *sets, uint64_t bits);
/* Whether the function both publishes an array and receives it, so that its waits are for itself.
 */
bool handoffs_are_internal(const struct handoffs *handoffs);
/* Whether it may take another kernel or the host to end the wait: at most, we set the flag back. */
bool wait_is_for_outside(const struct study *study, const struct wait *wait);

#endif

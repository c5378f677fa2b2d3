/* Holds a stage back until the memory that it is likely to need is free. See memory_ledger.h. */
#ifndef NVCC_SAFE_MEMORY_TURN_H
#define NVCC_SAFE_MEMORY_TURN_H

#include "wrapper/base/process.h"
#include "wrapper/cuda/stage.h"
#include "wrapper/shim/memory_ledger.h"

#define RULE_MEMORY_WAIT "memory-wait"
/* The call gives its stages a `struct memory_needs` in this. Without it, none waits. */
#define MEMORY_NEEDS_VARIABLE "NVCC_SAFE_STAGE_MEMORY"

struct memory_needs {
    uint32_t build;                     /* the same for the units that are likely to be alike */
    uint32_t peak_kb[STAGE_KIND_COUNT]; /* in the unit's last compile, or 0 */
};

const char *memory_needs_print(const struct memory_needs *needs);
/* Zero for whatever is missing. */
struct memory_needs memory_needs_parse(const char *printed);

struct memory_turn {
    bool counted; /* false if the stage takes no part */
    bool can_restart;
    bool held_back;
    bool evicted;
    int pause_ms; /* before the first memory_turn_watch() */
    struct ledger_row row;
};

struct memory_turn memory_turn_of(const struct words *argv, struct stage stage);
/* Returns when the stage may start, or when no other has started for that many seconds. */
void memory_turn_wait(struct memory_turn *turn, int patience_seconds);
/* For `watch` in process.h. After it has returned 0, wait again and run the stage again. */
int memory_turn_watch(struct memory_turn *turn);
void memory_turn_end(struct memory_turn *turn, const struct process_end *end);

#endif

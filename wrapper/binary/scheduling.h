/* Finds which of a binary's device functions run in lock-step, as on Pascal. */
#ifndef NVCC_SAFE_SCHEDULING_H
#define NVCC_SAFE_SCHEDULING_H

#include "wrapper/cuda/arch.h"

#include <stdio.h>

struct scheduled {
    const char *function; /* mangled */
    /* Both may be true, as two units may each have a function of that name. */
    bool in_lock_step;
    bool independent;
    /* Likewise, for what the judge said of it. With no PTX to judge, it is refused. */
    bool accepted;
    bool refused;
};

struct schedulings LIST(struct scheduled);

/* Judges the function with that index by the PTX that its loaded code was made from. */
struct ptx_judge {
    bool (*accepts)(const struct text *ptx, size_t function, void *context);
    void *context;
};

/*
 * Adds what the code that these GPUs load from the file says of each function. Compressed code
 * takes libzstd or liblz4, and what cannot be read says nothing.
 */
void schedulings_read(struct schedulings *functions, FILE *stream, uint64_t size,
                      const struct arch_table *table, const struct gpus *gpus,
                      struct ptx_judge judge);

/* Whether the first image of some unit in the file is for that scheduling. */
bool scheduling_is_pascals(const char *path);

#endif

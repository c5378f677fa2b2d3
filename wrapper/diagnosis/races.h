/*
 * The sanitizer cannot know that a kernel runs in lock-step, but the program's own files show it.
 */
#ifndef NVCC_SAFE_RACES_H
#define NVCC_SAFE_RACES_H

#include "wrapper/diagnosis/faults.h"

/*
 * Takes races whose functions have mangled names. Removes those within a warp that runs in
 * lock-step and provably keeps their accesses in order, and returns how many. The others get names
 * for people.
 */
size_t races_sift(struct faults *races, const struct words *files, const struct arch_table *table,
                  const struct gpus *gpus);

#endif

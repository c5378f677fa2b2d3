/* Finds out whether a call's host compiler builds for another kind of machine. */
#ifndef NVCC_SAFE_CROSS_BUILD_H
#define NVCC_SAFE_CROSS_BUILD_H

#include "cache/cache.h"
#include "wrapper/cuda/unit.h"

/* Asks the compiler once. In doubt the answer is no. */
bool is_cross_build(const struct command *command, const struct unit *unit, struct cache *cache);

#endif

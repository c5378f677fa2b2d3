/* Finds the commands in the log that have both failed and passed. */
#ifndef NVCC_SAFE_MIXED_OUTCOMES_H
#define NVCC_SAFE_MIXED_OUTCOMES_H

#include "cache/log.h"

struct records LIST(struct record);

/* The latest calls of one command, newest first. Their files may have changed in between. */
struct mixed_outcome {
    struct records failures;
    struct records passes;
};

struct mixed_outcomes LIST(struct mixed_outcome);

/* Crashes, probes and interrupted calls do not count. On failure, cache_trouble() says why. */
bool mixed_outcomes_read(struct mixed_outcomes *found, struct cache *cache,
                         const struct log_filter *filter);

#endif

/* Selects the calls that show the present state of each unit. */
#ifndef NVCC_SAFE_LATEST_CALLS_H
#define NVCC_SAFE_LATEST_CALLS_H

#include "cache/log.h"

struct latest_call {
    int64_t id;
    struct words superseded; /* its sources that a later build compiled again */
};

struct latest_calls LIST(struct latest_call);

/* A source's name in `superseded`, which is the same however a command spells it. */
const char *latest_call_path(const char *cwd, const char *source);

/*
 * Each source's calls in its last build, or else its last call, newest first. Probes are left out.
 * A call that only preprocesses, as for make's dependencies, does not replace an earlier compile.
 */
bool latest_calls_read(struct latest_calls *calls, struct cache *cache,
                       const struct log_filter *filter);

#endif

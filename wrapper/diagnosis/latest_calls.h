/* Selects the calls that show the present state of each unit. */
#ifndef NVCC_SAFE_LATEST_CALLS_H
#define NVCC_SAFE_LATEST_CALLS_H

#include "cache/log.h"

struct call_ids LIST(int64_t);

/* Each unit's calls in its last build, or else its last call, newest first. Probes are left out. */
bool latest_calls_read(struct call_ids *ids, struct cache *cache, const struct log_filter *filter);

#endif

/* The log as a compile_commands.json, with the repairs in it. */
#ifndef NVCC_SAFE_COMPILE_COMMANDS_H
#define NVCC_SAFE_COMPILE_COMMANDS_H

#include "cache/log.h"

/* One entry for each source that still exists. NULL on failure, and cache_trouble() says why. */
const char *compile_commands_of_log(struct cache *cache, const struct log_filter *filter);

#endif

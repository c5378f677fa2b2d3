/* The summary of `nvcc-safe run` for programs. Its lists are complete. */
#ifndef NVCC_SAFE_RUN_SUMMARY_JSON_H
#define NVCC_SAFE_RUN_SUMMARY_JSON_H

#include "cache/log.h"

/* `status` is the command's. NULL on failure, and cache_trouble() says why. */
const char *summary_to_json(struct cache *cache, const char *build, int status);

#endif

/* The summary of `nvcc-safe run` for programs. Its lists are complete. */
#ifndef NVCC_SAFE_RUN_SUMMARY_JSON_H
#define NVCC_SAFE_RUN_SUMMARY_JSON_H

#include "cache/log.h"

/* `status` is the command's. If the log cannot be read, the object says why. */
const char *summary_to_json(struct cache *cache, const char *build, int status);

#endif

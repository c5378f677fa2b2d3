/* Warnings and refusals as SARIF 2.1.0, which code review sites and editors read. */
#ifndef NVCC_SAFE_SARIF_H
#define NVCC_SAFE_SARIF_H

#include "cache/log.h"

/*
 * From the latest calls of each unit, so a warning that was fixed is gone. Files below `root` get
 * relative addresses. NULL on failure, and cache_trouble() says why.
 */
const char *sarif_of_log(struct cache *cache, const struct log_filter *filter, const char *root);

#endif

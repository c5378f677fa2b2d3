/* Infers why a unit both failed and passed when nobody had changed it. */
#ifndef NVCC_SAFE_FLAKY_UNITS_H
#define NVCC_SAFE_FLAKY_UNITS_H

#include "wrapper/diagnosis/flakiness.h"

/* Appends a verdict for each cause, with all its units. On failure, cache_trouble() says why. */
bool flaky_units_judge(struct flakinesses *verdicts, const struct summary *summary,
                       struct cache *cache, const struct log_filter *filter);

#endif

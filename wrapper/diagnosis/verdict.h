/* The last lines of a `run` that succeeded: whether what it built will run, or what to do. */
#ifndef NVCC_SAFE_RUN_VERDICT_H
#define NVCC_SAFE_RUN_VERDICT_H

#include "wrapper/intercept/run_toolkit.h"

void verdict_print(struct context *context, const struct run_toolkit *choice,
                   const struct build_results *built, const char *build);

#endif

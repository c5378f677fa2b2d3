/* What `nvcc-safe run` says when the build has ended. */
#ifndef NVCC_SAFE_RUN_SUMMARY_H
#define NVCC_SAFE_RUN_SUMMARY_H

#include "wrapper/diagnosis/other_toolkits.h"

/* From the log of that build: what was repaired, what was retried, and what still fails. */
void summary_print(struct context *context, const char *build, bool failed,
                   struct toolkit_hint hint);

#endif

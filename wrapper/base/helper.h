/* Helper processes: tools that we run for ourselves, and whose output only we read. */
#ifndef NVCC_SAFE_HELPER_H
#define NVCC_SAFE_HELPER_H

#include "wrapper/base/process.h"

/* From now on no helper runs for longer than this. 0 leaves each its own limit. */
void helpers_limit(int seconds);

/* Runs it with its streams captured. If helper_met_trouble(), it is run once more. */
struct process_end helper_run(const struct process *process, struct output *output);

/* The start of both streams. NVIDIA's tools print their errors on stdout on Windows. */
const char *helper_said(const struct output *output);

/*
 * Whether the run failed because of the machine and not its input: the tool or its child was
 * killed, crashed, hung, or ran out of memory or disk space. The result of such a run means
 * nothing.
 */
bool helper_met_trouble(const struct process_end *end, const struct output *output);

/* Whether any helper has failed in that way so far. If so, later conclusions must not be cached. */
bool helpers_were_troubled(void);

#endif

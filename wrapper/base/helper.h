/* Helper processes: tools that we run for our own ends, and whose output only we read. */
#ifndef NVCC_SAFE_HELPER_H
#define NVCC_SAFE_HELPER_H

#include "wrapper/base/process.h"

/* From now on no helper runs for longer than this. 0 leaves each its own limit. */
void helpers_limit(int seconds);

/* Runs it with its streams captured. A run that met trouble is made once more. */
struct process_end helper_run(const struct process *process, struct output *output);

/*
 * Whether the run says more about the machine than about its input: the tool or a child of it was
 * killed, crashed, hung, or found no memory or disk space. Such a run is no answer.
 */
bool helper_met_trouble(const struct process_end *end, const struct output *output);

/* Whether any helper so far has given no answer. What was concluded since must not be kept. */
bool helpers_were_troubled(void);

#endif

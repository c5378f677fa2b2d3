/* One run of one stage, and the hand-over of a failed one from the shim to the main program. */
#ifndef NVCC_SAFE_STAGE_RUN_H
#define NVCC_SAFE_STAGE_RUN_H

#include "wrapper/base/gate.h"
#include "wrapper/base/process.h"
#include "wrapper/shim/shim_options.h"

/*
 * The shim runs `nvcc-safe RECOVER_ARGUMENT END REPLY STAGE...` with the failed stage's output on
 * stdin. If the stage is run again, its last output is printed and its end is written to REPLY.
 */
#define RECOVER_ARGUMENT "--nvcc-safe-recover-stage"

/* How a stage that passed the timeout ends: as timeout(1) does, with a line that the rule
 * `hung-stage` knows. */
enum { HUNG_STATUS = 124 };
#define HUNG_MESSAGE "nvcc-safe: the stage hung, and was ended after %d s"

/* Waits for memory and the gate, runs the stage with its output held, and notes the span. */
struct process_end stage_run(const struct shim_options *options, const struct words *argv,
                             enum gate_company company, struct output *output);

const char *process_end_print(const struct process_end *end);
bool process_end_parse(const char *printed, struct process_end *end);

/* The lines of an output, without those in the middle if it is very long. */
struct text output_excerpt(const struct output *output);

#endif

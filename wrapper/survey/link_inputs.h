/* Reads what the inputs of a link hold, for the planner. */
#ifndef NVCC_SAFE_LINK_INPUTS_H
#define NVCC_SAFE_LINK_INPUTS_H

#include "wrapper/plan/plan.h"

/* The relocatable device code in the objects, archives and -l libraries that nvlink will read. */
struct link_units link_inputs_read(const struct command *command, const struct unit *unit);

/* The first of those files that has Pascal's warp scheduling and is not named like the toolkit's.
 */
const char *link_inputs_find_old(const struct command *command, const struct unit *unit);

/* The latest major CUDA version that those files show to have made them, or 0. */
int link_inputs_cuda_major(const struct command *command, const struct unit *unit);

#endif

/* The step of planning that makes headers and libraries come from the toolkit that compiles. */
#ifndef NVCC_SAFE_PLAN_TOOLKIT_PATHS_H
#define NVCC_SAFE_PLAN_TOOLKIT_PATHS_H

#include "wrapper/plan/plan.h"

void plan_toolkit_paths(struct plan *plan, const struct plan_input *input);

#endif

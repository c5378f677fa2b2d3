/* The steps of planning that keep a build independent of where the headers that we add are. */
#ifndef NVCC_SAFE_PLAN_DEPENDENCIES_H
#define NVCC_SAFE_PLAN_DEPENDENCIES_H

#include "wrapper/plan/plan.h"

/* Both come after every step that adds a header. The first keeps make working if they move. */
void plan_dependencies(struct plan *plan, const struct plan_input *input);
/* The second keeps their folder out of the debugging information. */
void plan_install_paths(struct plan *plan, const struct plan_input *input);

#endif

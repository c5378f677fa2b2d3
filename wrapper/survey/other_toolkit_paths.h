/* Finds the folders and files of another toolkit in a command. */
#ifndef NVCC_SAFE_OTHER_TOOLKIT_PATHS_H
#define NVCC_SAFE_OTHER_TOOLKIT_PATHS_H

#include "wrapper/plan/plan.h"

/*
 * Any other version counts if a setting has chosen the toolkit. Otherwise only another major
 * version does, and for a host compiler only in a link of objects that this toolkit made.
 */
struct toolkit_paths toolkit_paths_of(const struct plan_input *input);

#endif

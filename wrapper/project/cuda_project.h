/* Searches the tree of a unit's project. That is slow, so most calls must do without it. */
#ifndef NVCC_SAFE_CUDA_PROJECT_H
#define NVCC_SAFE_CUDA_PROJECT_H

#include "wrapper/project/build_file.h"

/*
 * Whether the project of this source has a .cu file in one of its first 500 folders, level by
 * level. The project is the outermost folder above the source that has a build file. The search
 * for it ends at the top of a checkout, and after three folders in a row that have none.
 */
bool cuda_project_holds(const char *source);

/* Whether a build file above the source mentions CUDA or nvcc. It lists no folder. */
bool cuda_project_is_declared(const char *source);

/* What the build files show of a project's age. */
struct project_signs {
    int oldest_target, newest_target; /* 0 for none */
    bool has_recent_options;          /* it chooses targets in a way that came in 2020 or later */
    int newest_toolkit;               /* the major version in a path such as cuda-8.0, or 0 */
    bool names_cxx20;                 /* or a later standard */
};

/* A standard counts only in a folder above the unit, since a bundled library may name its own. */
void project_signs_add(struct project_signs *signs, struct build_file file, bool is_above_unit);
struct project_signs cuda_project_signs(const char *source);

#endif

/* The age of the project around a C or C++ file, whose own command names no target. */
#ifndef NVCC_SAFE_PROJECT_AGE_H
#define NVCC_SAFE_PROJECT_AGE_H

#include "wrapper/project/cuda_project.h"

/*
 * Empty unless a build file above the source speaks of CUDA. Only then is the tree searched, and
 * in one build only once for each folder of sources. `dir` is the setting, which may be NULL.
 */
struct project_signs project_signs_for_host(const char *source, const char *dir);

#endif

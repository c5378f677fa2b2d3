/* Keeps a shadow toolkit, which is one user's private folder, out of a program's run path. */
#ifndef NVCC_SAFE_RUN_PATHS_H
#define NVCC_SAFE_RUN_PATHS_H

#include "wrapper/shim/shim_options.h"

/* The link's words, with the real toolkit's folder for each such one that the linker is given. */
struct words run_paths_made_real(const struct shim_options *options, const struct words *link);

#endif

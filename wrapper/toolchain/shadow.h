/*
 * A shadow toolkit: a folder of links to a real one, except that its nvcc is us. It lives with the
 * user's data and not in the cache, since build folders keep its path.
 */
#ifndef NVCC_SAFE_SHADOW_H
#define NVCC_SAFE_SHADOW_H

#include "wrapper/cuda/toolkit.h"

/* Makes it, or brings it up to date. Returns its root, or NULL with *error set. */
const char *shadow_make(const char *real_nvcc, const struct toolkit *toolkit, const char **error);

/* The root of the toolkit that it would stand for, or NULL with *error set. */
const char *shadow_real_root(const char *real_nvcc, const struct toolkit *toolkit,
                             const char **error);

/* If the path is a shadow toolkit's nvcc, the real one behind it. Otherwise NULL. */
const char *shadow_real_nvcc(const char *path);

/* For a shadow's nvcc, the toolkit's own, where the real one is a script that leads there. */
const char *shadow_toolkits_nvcc(const char *path);

#endif

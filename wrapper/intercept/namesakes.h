/*
 * Distinguishes a host compiler from a project's own program of the same name, without running it.
 */
#ifndef NVCC_SAFE_NAMESAKES_H
#define NVCC_SAFE_NAMESAKES_H

#include "wrapper/base/words.h"

bool only_has_compiler_name(const char *path, const struct words *arguments);

#endif

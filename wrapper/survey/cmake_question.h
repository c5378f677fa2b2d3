/*
 * CMake asks nvcc where its toolkit is. FindCUDA takes its compiler from there, so it must hear of
 * a shadow toolkit. The other askers take only libraries, whose folders end up in the run paths of
 * programs, so they should hear of the real one. All ask in the same words.
 */
#ifndef NVCC_SAFE_CMAKE_QUESTION_H
#define NVCC_SAFE_CMAKE_QUESTION_H

#include "cache/cache.h"

/* For a call with --version. The CUDA language makes one before it asks, in the build folder. */
void cmake_question_expect(struct cache *cache);

/* False only where it is certain that the answer does not choose the compiler. */
bool cmake_question_needs_shadow(struct cache *cache);

#endif

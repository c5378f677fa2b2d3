/*
 * Finds what only some lanes of a warp reach, while the others go on to a barrier of the block.
 *
 * Takes:  if (t < width) __syncthreads(); __syncthreads();
 * Leaves: if (t < (width + 31) / 32 * 32) __syncthreads(); __syncthreads();
 * Leaves: if (t >= width) return; __syncthreads();
 */
#ifndef NVCC_SAFE_DIVERGENCE_H
#define NVCC_SAFE_DIVERGENCE_H

#include "wrapper/ptx/study.h"

bool ptx_is_block_barrier(const struct ptx_statement *statement);

typedef bool statement_test(const struct study *study, size_t index);
/* The first such statement that passes the test, or NOWHERE. */
size_t divergence_find(const struct study *study, statement_test *test);

#endif

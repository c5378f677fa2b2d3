/* What a toolkit has to serve on this machine. */
#ifndef NVCC_SAFE_BUILD_NEEDS_H
#define NVCC_SAFE_BUILD_NEEDS_H

#include "wrapper/toolchain/choice.h"

/* The wanted GPUs and, if one of them is in this machine, its driver. */
struct toolkit_needs build_needs(struct context *context);

/* The CUDA version of the PyTorch that this command's Python would import, or zero. */
struct version torch_cuda_version(const struct words *command);

#endif

/* Puts a wrapper of NVRTC into a program that will give it a dead target or old intrinsics. */
#ifndef NVCC_SAFE_NVRTC_LINK_H
#define NVCC_SAFE_NVRTC_LINK_H

#include "wrapper/base/process.h"
#include "wrapper/shim/shim_options.h"

/* The link's words: as they are, or with that wrapper, which is compiled into `scratch`. */
struct words nvrtc_link_words(const struct shim_options *options, const struct process *link,
                              const char *scratch);

#endif

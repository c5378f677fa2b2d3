/*
 * Our side of supervising nvcc's stages. nvcc stays the driver: a hook puts
 * a shim in front of each command that it gives to the shell. See docs/internals.md.
 */
#ifndef NVCC_SAFE_SUPERVISION_H
#define NVCC_SAFE_SUPERVISION_H

#include "wrapper/shim/journal.h"
#include "wrapper/shim/shim_options.h"

/* All zeros is an unsupervised run. */
struct supervision {
    const char *journal;
    struct words environment; /* to run nvcc with */
};

/* Fills in the options's journal and program. Unsupervised if something it needs is missing. */
struct supervision supervision_begin(const struct shim_options *options);
/* What the stages have reported so far. */
struct journal supervision_report(const struct supervision *supervision);

#endif

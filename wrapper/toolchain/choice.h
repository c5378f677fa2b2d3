/* Which toolkit can serve the GPUs, the driver and the PyTorch of a build. Starts no process. */
#ifndef NVCC_SAFE_CHOICE_H
#define NVCC_SAFE_CHOICE_H

#include "wrapper/toolchain/toolkits.h"

/* A version is zero where it is unknown, or does not matter. */
struct toolkit_needs {
    const struct arch_table *table;
    struct gpus gpus;
    struct gpus present;   /* those of them that are in this machine */
    struct version driver; /* the CUDA version that it supports */
    struct version torch;  /* the CUDA version that PyTorch was built with */
    bool by_ptx;           /* the result has no machine code, so the driver must read its PTX */
};

/* Why the result of this toolkit cannot run, as "CUDA 13.0 has dropped sm_61". Otherwise NULL. */
const char *toolkit_obstacle(const struct toolkit *toolkit, const struct toolkit_needs *needs);
bool toolkit_has_machine_code(const struct toolkit *toolkit, const struct arch_table *table,
                              int gpu);

/*
 * The best with no obstacle, or NULL. Machine code for every GPU counts most, then PyTorch's own
 * version, then a version that the driver knows, then one that is not incidental, and then the
 * newer.
 */
const struct installed_toolkit *toolkits_choose(const struct installed_toolkits *toolkits,
                                                const struct toolkit_needs *needs);

/* What the table says of a version that need not be installed. */
struct toolkit toolkit_by_table(struct version version, const struct arch_table *table);
/* The best that `toolchain install` can bring, or zero. With `major` 0, it may be of any. */
struct version toolkit_to_install(const struct toolkit_needs *needs, int major);
/* conda-forge has no nvcc before it. */
#define OLDEST_TO_INSTALL ((struct version){12, 0})

/* What to do about an obstacle: choose an installed toolkit, or install one. Never NULL. */
const char *toolkit_remedy(const struct installed_toolkits *toolkits,
                           const struct toolkit_needs *needs, const struct settings *settings);
/* NAME=value, as a user would type it to choose that toolkit. */
const char *toolkit_assignment(const struct installed_toolkit *toolkit,
                               const struct settings *settings);

#endif

/* All the toolkits on this machine, and the one that the settings ask for. */
#ifndef NVCC_SAFE_TOOLKITS_H
#define NVCC_SAFE_TOOLKITS_H

#include "wrapper/config/context.h"
#include "wrapper/toolchain/real_nvcc.h"

/* In each folder of toolkits_own_folder(), once its install has finished. */
#define INSTALL_MARK ".nvcc-safe-complete"

struct installed_toolkit {
    struct compiler compiler;
    struct toolkit toolkit;
    const char *source; /* where it was found: "PATH", "conda", "nvcc-safe" and so on */
    bool is_incidental; /* a part of some environment, which may change or lack libraries */
};

struct installed_toolkits LIST(struct installed_toolkit);

/* Each once, those on PATH first. Only toolkits that have their headers count. */
struct installed_toolkits toolkits_find(struct cache *cache);
/* The first of the newest version that the pin allows, or NULL. */
const struct installed_toolkit *toolkits_match(const struct installed_toolkits *toolkits,
                                               struct cuda_pin pin);

/* Holds a folder for each version that `toolchain install` made. NULL for a user with no home. */
const char *toolkits_own_folder(void);

/*
 * As compiler_find(), but the setting `cuda` wins over the route, and with no nvcc in the usual
 * places any other toolkit serves. `search.named` is NULL unless the route names a compiler.
 */
bool toolchain_find(struct compiler *compiler, struct context *context,
                    struct compiler_search search, const char **error);

/* The folder that has bin/nvcc, include/ and the libraries, for CUDA_HOME. NULL if unknown. */
const char *toolkit_home(const struct toolkit *toolkit);

#endif

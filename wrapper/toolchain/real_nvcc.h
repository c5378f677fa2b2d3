/* Finds the real nvcc, and learns what it supports. */
#ifndef NVCC_SAFE_REAL_NVCC_H
#define NVCC_SAFE_REAL_NVCC_H

#include "cache/cache.h"
#include "wrapper/base/process.h"
#include "wrapper/cuda/toolkit.h"

struct compiler_search {
    const char *named;      /* by the launcher form or the `nvcc` setting, or NULL */
    const char *invoked_as; /* our argv[0], or NULL */
};

struct compiler {
    const char *path;   /* never ourselves; if the user named it, it may not exist */
    const char *shadow; /* the shadow toolkit's nvcc that we were called through, or NULL */
};

bool compiler_find(struct compiler *compiler, const struct compiler_search *search,
                   const char **error);

/*
 * To be set for every child that runs the compiler. It keeps a script or a copy of us that is named
 * nvcc from calling itself without end.
 */
struct words compiler_environment(const struct compiler *compiler);

/* A run for our own ends: its output is captured, and nvcc's flag variables do not reach it. */
struct process compiler_query(const struct compiler *compiler, const struct words *arguments);

/* Asks it, unless the answer is remembered and that nvcc has not changed since. */
struct toolkit compiler_toolkit(const struct compiler *compiler, struct cache *cache);

/* Whether it is a script whose one command is `exec /path/to/nvcc "$@"`, as packages install. */
bool compiler_only_forwards(const char *path);

/* Windows users put a copy named nvcc.exe beside nvcc-safe.exe, where others make a link. */
bool compiler_is_copy_of_us(const char *path);

#endif

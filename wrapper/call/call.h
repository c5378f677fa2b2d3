/* One call of nvcc through us. */
#ifndef NVCC_SAFE_CALL_H
#define NVCC_SAFE_CALL_H

#include "wrapper/config/context.h"
#include "wrapper/plan/plan.h"
#include "wrapper/toolchain/real_nvcc.h"

struct invocation {
    const char *name;        /* our argv[0] */
    const char *compiler;    /* the first argument, in the launcher form; otherwise NULL */
    const char *moved_cache; /* the one that the build put in front of nvcc, under `run` */
    struct words arguments;
    /* Under `run`, each otherwise NULL: */
    const char *host_compiler; /* the call is this gcc's or clang's, and `name` is its argv[0] */
    const char *missing;       /* the nvcc that the build named, which does not exist */
};

/* Tells `nvcc-safe PATH/TO/nvcc ARGS` from `nvcc-safe ARGS`. */
struct invocation invocation_of(const char *name, const struct words *arguments);

/* All that is known before anything is compiled. It points into itself, so it is never copied. */
struct call {
    struct invocation invocation;
    struct context context;
    struct compiler compiler;
    struct toolkit toolkit;
    struct command command;
    struct plan_input input;
    struct circumstances circumstances; /* as of the last plan */
    /* A host compiler's source is assumed to be in a CUDA project, until the answer matters. */
    bool project_is_assumed;
};

/* Loads the settings and rules, and finds the compiler. */
bool call_begin(struct call *call, const struct invocation *invocation, const char **error);
/* Learns the toolkit, the GPUs and the command, after which `input` can be planned. */
bool call_prepare(struct call *call, const char **error);
/* Plans with the evidence so far, first asking the toolkit what only that plan needs to know. */
struct plan call_plan(struct call *call);

/* Whether the plan could differ if the project turned out not to use CUDA. */
bool call_relies_on_project(const struct call *call, const struct plan *plan);
/*
 * Searches the project's tree, if the project is only assumed. Returns false if the assumption was
 * wrong. The evidence is then dropped, and the call is planned again.
 */
bool call_check_project(struct call *call, struct plan *plan);

#endif

/* The host compilers that are installed, and which of them a toolkit takes. */
#ifndef NVCC_SAFE_HOST_COMPILER_H
#define NVCC_SAFE_HOST_COMPILER_H

#include "wrapper/plan/host_choice.h"

/* The compiler to ask for, such as g++, and its newest version that the toolkit supports. */
struct host_limit {
    const char *compiler;
    int newest;
    const char *folder; /* the toolkit's own programs, among which may be one; or NULL */
};

/* For gcc, from the toolkit's own headers. */
struct host_limit host_limit_of(const struct toolkit *toolkit);
/* The newest within the limit, or NULL. */
const char *host_compiler_within(struct host_limit limit);
/* What this system's package manager calls the newest within the limit. */
const char *host_compiler_package(struct host_limit limit);

/*
 * For the rules of host_choice.h, puts what is installed in the firing's captures. Returns false if
 * the machine shows that the rule's error has another cause.
 */
bool host_compiler_investigate(struct firing *firing, const struct plan *plan,
                               const struct toolkit *toolkit);

#endif

/* What the #if lines of a file, as it was written, make of __CUDA_ARCH__. */
#ifndef NVCC_SAFE_ARCH_TESTS_H
#define NVCC_SAFE_ARCH_TESTS_H

#include "wrapper/syntax/lexer.h"

struct branch {
    struct token directive; /* #if, #elif, #else or the like */
    unsigned last_line;
    bool has_code; /* other than further directives */
    bool provides; /* it holds a __device__ function or an #error, as for old GPUs */
};

/* From an #if to its #endif, where some line compares __CUDA_ARCH__ with a number. */
struct ladder {
    struct LIST(struct branch) branches;
    uint64_t highest;    /* of those numbers */
    bool tests_equality; /* or both an upper and a lower bound */
};
struct ladders LIST(struct ladder);

/* Those that `arch` (75 for sm_75) may reach. */
struct ladders ladders_read(const struct text *text, const char *name, int arch);

enum { TAKES_NONE = -1, TAKES_UNKNOWN = -2 };

/* The index of the branch that the architecture takes. It is unknown if other macros decide. */
int ladder_taken(const struct ladder *ladder, int arch);

#endif

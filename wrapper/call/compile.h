/* The steps of one call: plan, run, judge, repair, and finally report and log. */
#ifndef NVCC_SAFE_COMPILE_H
#define NVCC_SAFE_COMPILE_H

#include "wrapper/call/attempt.h"

/* What differs between a call of nvcc and one of a host compiler. */
struct compiler_kind {
    /* Returns with the call ready to be planned and interrupts caught, or not at all. */
    void (*prepare)(struct call *call, const struct invocation *invocation);
    struct attempt (*run)(const struct call *call, const struct plan *plan,
                          const struct text *input);
    /* Whether there is nothing to print or to log. NULL if there always is. */
    bool (*needs_no_record)(const struct call *call, const struct plan *plan,
                            const struct attempt *attempt);
};

extern const struct compiler_kind nvcc_kind;

/* Ends this process as the compiler ended. */
_Noreturn void compile(const struct compiler_kind *kind, const struct invocation *invocation);

#endif

/* Runs one plan, with its retries, and holds the output. */
#ifndef NVCC_SAFE_ATTEMPT_H
#define NVCC_SAFE_ATTEMPT_H

#include "wrapper/base/process.h"
#include "wrapper/call/call.h"
#include "wrapper/call/outputs.h"
#include "wrapper/shim/journal.h"

struct attempt {
    struct words argv; /* the real compiler first */
    struct process_end end;
    struct output output;
    struct output *translated; /* the same in the user's language, or NULL; see language.h */
    struct verdict verdict;
    struct outputs outputs; /* for the caller to publish or discard */
    struct journal journal; /* of the last run of nvcc */
    /* Over all its runs: */
    struct changes warnings;
    struct crashes crashes;
    struct spans spans;
    int runs;
    int64_t peak_kb;
};

/* `input` is the source on stdin, or NULL. */
struct attempt attempt_run(const struct call *call, const struct plan *plan,
                           const struct text *input);

#endif

/* Makes the bundle that a crash leaves: all that a compiler's vendor needs to see it happen. */
#ifndef NVCC_SAFE_REPRODUCER_H
#define NVCC_SAFE_REPRODUCER_H

#include "cache/record.h"
#include "rules/verdict.h"
#include "wrapper/config/settings.h"
#include "wrapper/cuda/gencode.h"
#include "wrapper/cuda/unit.h"

/* The first run that crashed, and what came of it. */
struct crash_context {
    struct words argv;
    struct words environment; /* NAME=value that the plan had changed */
    const char *nvcc;         /* may be NULL */
    int status;
    int timeout_seconds; /* that it passed, or 0 if it ended by itself */
    struct verdict verdict;
    const char *output;
    const struct crash *crash;
};

/* Both return the bundle's folder, or NULL if it could not be written. */

/* Must be called while the stage's input files still exist. */
const char *reproducer_for_stage(const struct settings *settings,
                                 const struct crash_context *context);

/* For a crash whose stage is not known. `input` is the source on stdin, or NULL. */
const char *reproducer_for_command(const struct settings *settings,
                                   const struct crash_context *context,
                                   const struct command *command, const struct unit *unit,
                                   const struct targets *targets, const struct text *input);

#endif

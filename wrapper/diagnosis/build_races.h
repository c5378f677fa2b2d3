/* Looks for evidence that the jobs of a build ran in the wrong order, or wrote the same file. */
#ifndef NVCC_SAFE_BUILD_RACES_H
#define NVCC_SAFE_BUILD_RACES_H

#include "wrapper/diagnosis/mixed_outcomes.h"
#include "wrapper/diagnosis/summary.h"

enum lateness {
    LATE_NEVER,
    LATE_DURING_CALL,      /* it was written while the failed call ran */
    LATE_IN_FAILED_BUILD,  /* it was missing, and the same build wrote it afterwards */
    LATE_IN_PASSING_BUILD, /* it was missing, and another build wrote it in time */
    LATE_BETWEEN_PASSES,   /* it was missing, and calls before and after had it */
};

struct late_input {
    enum lateness lateness;
    const char *path;
    const struct record *pass;
};

/*
 * Takes:  size.h is missing, make writes it a moment later, and the next make passes.
 * Leaves: size.h is missing, and somebody writes it between two builds.
 */
struct late_input late_input_of(const struct record *failure, const struct records *passes,
                                const struct summary *summary);

/* Whether one of its files was written while the call ran, so that its hash of them is in doubt. */
const struct written_file *written_during(const struct record *call);

struct shared_output {
    const char *path; /* NULL if there is none */
    int64_t writers[2];
};

/* A file that two calls wrote at the same time, and that the failed call writes or links. */
struct shared_output shared_output_of(const struct record *failure, const struct summary *summary,
                                      struct cache *cache);

#endif

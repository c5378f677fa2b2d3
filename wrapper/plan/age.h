/* How old a unit is. This is the one verdict on that, for every repair that depends on it. */
#ifndef NVCC_SAFE_AGE_H
#define NVCC_SAFE_AGE_H

#include "wrapper/plan/plan.h"

struct age_verdict {
    enum age age;
    enum age
        for_rules; /* differs with `legacy = off`, which leaves the repairs that keep a meaning */
    struct words reasons; /* for people: "it names sm_35" */
    /* The lowest and the highest virtual architecture that the project names, or 0 for none. */
    int oldest_target;
    int newest_target;
    bool needs_cxx11;       /* by the standard that it names, or by what its source uses */
    bool only_old_targets;  /* all that it names are before Volta */
    bool expects_lock_step; /* it was written for GPUs whose warps ran as one */
    bool predates_toolkit;  /* a dead target, a removed interface or its project shows that */
    /* It uses a library that imposes flags, and names no standard after C++17 itself. So it may be
     * from 2020, and have built with an earlier version of that library. */
    bool follows_library;
};

/* From the command as it was given, and the evidence so far. The setting `legacy` overrules it. */
struct age_verdict age_of(const struct plan_input *input);

/* Why the project counts as old, or NULL if it does not. */
const char *project_age_reason(const struct project_signs *project);

#endif

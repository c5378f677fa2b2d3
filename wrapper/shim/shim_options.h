/* What a call tells the shims of its stages, through the environment. */
#ifndef NVCC_SAFE_SHIM_OPTIONS_H
#define NVCC_SAFE_SHIM_OPTIONS_H

#include "wrapper/base/jobs.h"
#include "wrapper/base/words.h"
#include "wrapper/config/hook_variables.h"
#include "wrapper/edit/facts.h"

/* Any string may be NULL. */
struct shim_options {
    const char *journal;
    const char *main_program; /* nvcc-safe, which a shim runs when its stage fails */
    const char *nvcc;
    const char *users_program; /* what nvcc runs last under --run */
    struct job_slots slots;
    struct words edits;         /* the names of the rules that act inside stages */
    struct words idle_verdicts; /* the rules whose conditions this call does not meet */
    struct unit_facts facts;
    bool lists_headers; /* the stages tell the journal which headers the unit has read */
    int wait_seconds;
    int timeout_seconds; /* 0 for none */
};

/* All but the journal, which hook_environment() names. */
struct words shim_options_environment(const struct shim_options *options);
struct shim_options shim_options_receive(void);
/* How long a stage runs before the user is told of it: ten minutes, or half the timeout. */
int shim_options_patience_ms(int timeout_seconds);
/* An environment that unsets all of it. */
struct words shim_options_unset(void);

#endif

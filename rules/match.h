/* Which rules the compiler's output calls for. */
#ifndef NVCC_SAFE_MATCH_H
#define NVCC_SAFE_MATCH_H

#include "rules/rulebook.h"
#include "rules/sources.h"

/* The errors of one attempt. */
struct error_tally {
    size_t count;
    uint64_t places; /* a hash of where they are */
    enum stage_kind stage;
    bool whole; /* that stage read all its input, and was not stopped by one of them */
};

/* A line of output that called for a rule. One whose actions use groups has one for each value. */
struct firing {
    const struct rule *rule;
    struct words captures;
    struct source_place place;
    bool by_warning;                 /* the compiler only remarked on it */
    bool foreseen;                   /* the source called for it, before any attempt */
    bool recalled;                   /* an earlier call had it */
    bool withdrawn;                  /* its repair did harm, and is no longer made */
    struct error_tally errors_found; /* for the caller to fill in */
};

struct firings LIST(struct firing);

/* The rule's first. */
const struct firing *firings_find(const struct firings *firings, const char *name);

enum attempt_result { ATTEMPT_SUCCEEDED, ATTEMPT_FAILED };

/*
 * The firings of repair rules, other than those that there are already. The unit's age is not
 * heeded, since they may change it.
 */
struct firings rules_fired_by(const struct rules *rules, const struct circumstances *circumstances,
                              const struct output *output, enum attempt_result result,
                              const struct firings *already);

/* Front ends echo source lines indented. Those are the user's words, not the compiler's. */
bool line_is_echoed_source(const char *line);

#endif

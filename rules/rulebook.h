/*
 * All the rules that a call knows, in the order in which they apply. A shipped rule is parsed when
 * it is first asked for, so do not ask inside a mem_mark().
 */
#ifndef NVCC_SAFE_RULEBOOK_H
#define NVCC_SAFE_RULEBOOK_H

#include "rules/rule.h"

/* All zeros is the empty book. */
struct rules {
    struct LIST(struct rule_slot) slots;
    struct words shipped_packs; /* their folders */
    struct words warnings;      /* "file:line: ..." for what a user's file surely does not mean */
    /* Of the call. While they are NULL, only `skip` turns a rule off. */
    const struct circumstances *circumstances;
};

struct rule_list LIST(const struct rule *);

/*
 * Adds a file's rules. A user's rule with the name of an earlier file's takes its place. A shipped
 * file's content is cut up, and kept.
 */
bool rules_add_file(struct rules *rules, const struct rule_file *file, struct text *content,
                    const char **error);
/* The same for a file that is in no pack but its folder. */
bool rules_parse(struct rules *rules, const char *path, const struct text *content,
                 enum rule_origin origin, const char **error);

/* Returns false if there is no such rule. */
bool rules_skip(struct rules *rules, const char *name);

/* Skipped or not. NULL if there is none. */
const struct rule *rules_find(const struct rules *rules, const char *name);
/* NULL also if it is skipped, or if a condition or its `unless` rules it out for this call. */
const struct rule *rules_enabled(const struct rules *rules, const char *name);

/* The path for a rule's `include NAME`: in its own pack, or else in the shipped one that has it. */
const char *rules_find_header(const struct rules *rules, const struct rule *rule, const char *name,
                              struct inquiry *inquiry);

enum rule_use {
    RULES_ALL,
    RULES_ON_COMMAND, /* those that act with no evidence, and those that have fired */
    RULES_ON_SUCCESS, /* those that the output of a successful attempt can fire */
    RULES_ON_FAILURE,
    RULES_ON_SOURCE,  /* those that the unit's own code can fire */
    RULES_ON_SIGNS,   /* those that can tell errors beforehand */
    RULES_ON_LIBRARY, /* those for the symbols that a shared library lacks */
    RULES_ON_RUN,
    RULES_ON_AGE, /* those that say which flags a library imposes */
};

/* At least the rules that are of this use to the call. */
struct rule_list rules_select(const struct rules *rules, enum rule_use use);
/* The verdicts that are enabled. */
struct rule_list rules_verdicts(const struct rules *rules);
/* The names of the verdicts that this call rules out, for a process that judges on its behalf. */
struct words rules_idle_verdicts(const struct rules *rules);

/* One message for each pattern or shipped rule that had to be given up. */
struct words rules_troubles(const struct rules *rules);

#endif

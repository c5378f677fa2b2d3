/* Which rules a unit's own source calls for, so that no attempt has to fail first. */
#ifndef NVCC_SAFE_FORESIGHT_H
#define NVCC_SAFE_FORESIGHT_H

#include "rules/match.h"

/* The rules for old units alone wait until the unit is known to be old. */
enum foresight_round { FORESEE_FOR_ANY_AGE, FORESEE_FOR_OLD };

/* No file is read unless a rule with `source` or `strayed` fits the call. */
struct firings rules_foreseen(const struct rules *rules, enum foresight_round round,
                              const struct command *command, const struct unit *unit);

/*
 * The namespaces of the libraries with `imposes` that the unit's own files use, as thrust::sort or
 * as #include <thrust/sort.h>.
 */
struct words rules_libraries_used(const struct rules *rules, const struct command *command,
                                  const struct unit *unit);

/* Those that fit the call and have a `sign`. */
struct rule_list rules_with_signs(const struct rules *rules);

enum hint {
    HINT_NONE,
    HINT_FAINT, /* only in code that may not be compiled, or for a sign that much code has */
    HINT_PLAIN,
};

/* How likely the preprocessed unit is to show one of their signs. It proves nothing. */
enum hint rules_hinted_at(const struct rule_list *rules, struct inquiry *inquiry,
                          const struct command *command, const struct unit *unit);

#endif

/* Finds what a rule file may say, but its author can hardly have meant. */
#ifndef NVCC_SAFE_RULE_WARNINGS_H
#define NVCC_SAFE_RULE_WARNINGS_H

#include "rules/rule.h"

/* Each adds messages that start with "file:line: ". */

/* Returns such a message for what can never work, or else NULL. */
const char *warnings_about_entry(struct words *warnings, const struct ini_entry *entry);
/* `replaced` is the earlier rule of that name, or NULL. */
void warnings_about_rule(struct words *warnings, const struct rule *rule,
                         const struct rule *replaced);

#endif

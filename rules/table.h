/*
 * A section with `row = NAME HEADER NAMES...` lines is a table, and each row is a rule: the keys
 * above the first row, with ${header} filled in, `undeclared = NAMES`, and the keys under the row.
 */
#ifndef NVCC_SAFE_RULES_TABLE_H
#define NVCC_SAFE_RULES_TABLE_H

#include "wrapper/base/ini.h"

/*
 * Replaces each table by a section for each of its rows, or only for the row named `only` if that
 * is not NULL. Returns the whole message for a mistake, or NULL.
 */
const char *tables_expand(struct ini *ini, const char *only);

#endif

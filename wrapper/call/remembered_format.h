/* Reads the texts that remembered repairs rest on. */
#ifndef NVCC_SAFE_REMEMBERED_FORMAT_H
#define NVCC_SAFE_REMEMBERED_FORMAT_H

#include "rules/match.h"

/*
 * A remembered value is lines of tab-separated fields: the hash of all the files' contents, then a
 * "file" line for each, and a "rule" line with the name, the kind, the place and the captures of
 * each firing.
 */
struct remembered_value {
    const char *fingerprint; /* NULL if the value is empty, or names a rule that cannot act now */
    struct words files;
    struct firings firings;
};

struct remembered_value remembered_value_parse(const char *value, const struct rules *rules);

/* Appends the prerequisites of the make rules that -M prints. */
void prerequisites_read(const char *rules, struct words *files);

#endif

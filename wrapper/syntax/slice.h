/* Parts of a text that was read, and the places in the source that they stand for. */
#ifndef NVCC_SAFE_SLICE_H
#define NVCC_SAFE_SLICE_H

#include "wrapper/base/text.h"

struct slice {
    const char *at;
    size_t size;
};

struct slice slice_of(const char *string);
struct slice slice_between(const char *start, const char *end);
/* The empty slices at its two ends, which are places to insert at. */
struct slice slice_start(struct slice slice);
struct slice slice_end(struct slice slice);

bool slice_is(struct slice slice, const char *word);
bool slice_equal(struct slice a, struct slice b);
/* Whether it is one of the words in the space-separated list. */
bool slice_among(struct slice slice, const char *list);
bool slice_starts(struct slice slice, const char *prefix);
bool slice_contains(struct slice slice, const char *part);
const char *slice_string(struct slice slice);
/* A decimal or hexadecimal integer with any sign and suffix, modulo 2^64. */
bool slice_to_number(struct slice slice, uint64_t *number);

struct place {
    struct slice file; /* as a line marker spells it */
    unsigned line;     /* 0 if it is not known */
};

const char *place_file(struct place place);
/* "file:line" */
const char *place_name(struct place place);

#endif

/* Parts of a text that was read, and the places in the source that they stand for. */
#ifndef NVCC_SAFE_SLICE_H
#define NVCC_SAFE_SLICE_H

#include "wrapper/base/map.h"

struct slice {
    const char *at;
    size_t size;
};

struct slice slice_of(const char *string);
struct slice slice_of_text(const struct text *text);
struct slice slice_between(const char *start, const char *end);
/* From the start of the first to the end of the last. */
struct slice slice_spanning(struct slice first, struct slice last);
/* The empty slices at its two ends, which are places to insert at. */
struct slice slice_start(struct slice slice);
struct slice slice_end(struct slice slice);

bool slice_is(struct slice slice, const char *word);
bool slice_equal(struct slice a, struct slice b);
/* Whether it is one of the words in the space-separated list. */
bool slice_among(struct slice slice, const char *list);
bool slice_starts(struct slice slice, const char *prefix);
bool slice_contains(struct slice slice, const char *part);
/* Whether the address lies in it. */
bool slice_holds(struct slice slice, const char *at);
const char *slice_string(struct slice slice);
/* As map_number(). Only a new key or a very long one allocates. */
size_t slice_map_number(struct map *map, size_t owner, struct slice key);
/* A decimal or hexadecimal integer with any sign and suffix, modulo 2^64. */
bool slice_to_number(struct slice slice, uint64_t *number);

/* A list whose items are found by a key, and stand in the order of their first use. */
#define TABLE(type)                                                                                \
    {                                                                                              \
        type *at;                                                                                  \
        size_t count, room, found;                                                                 \
        struct map keys;                                                                           \
    }

/* The key's item, which starts as zeros. The pointer is valid until the next key is added. */
#define TABLE_ITEM(table, key)                                                                     \
    ((table)->found = slice_map_number(&(table)->keys, 0, key),                                    \
     (table)->at = table_grow((table)->at, &(table)->room, &(table)->count, (table)->found,        \
                              sizeof *(table)->at),                                                \
     &(table)->at[(table)->found])
void *table_grow(void *items, size_t *room, size_t *count, size_t found, size_t item_size)
    __attribute__((returns_nonnull));

struct place {
    struct slice file; /* as a line marker spells it */
    unsigned line;     /* 0 if it is not known */
};

const char *place_file(struct place place);
/* "file:line" */
const char *place_name(struct place place);

#endif

/* Finds the place of a key in a list that the caller keeps. All zeros is the empty map. */
#ifndef NVCC_SAFE_MAP_H
#define NVCC_SAFE_MAP_H

#include "wrapper/base/text.h"

struct map {
    struct map_slot *slots;
    size_t room;
    size_t count;
};

/*
 * Keys are numbered from 0 in the order that they are first seen, so a result equal to the length
 * of the caller's list means a new key. The key is a pair, so that one map serves many owners. The
 * string is copied. Only a new key allocates.
 */
size_t map_number(struct map *map, size_t owner, const char *string);

#endif

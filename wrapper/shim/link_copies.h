/*
 * Repairs of a link that change symbols, in copies of its objects and archives under `scratch`.
 * Each returns the link's words with those copies in them. They run nm and objcopy. Without those,
 * or with nothing to repair, the words are unchanged.
 */
#ifndef NVCC_SAFE_LINK_COPIES_H
#define NVCC_SAFE_LINK_COPIES_H

#include "wrapper/base/words.h"

/*
 * Since CUDA 13, the host stub of a kernel template's instance is private to its object. The unit
 * that defines the instance compiles with no warning, so only the link shows that another unit
 * needs it. This makes such stubs public again.
 */
struct words stubs_publish(const struct words *link, const char *scratch);

/*
 * Before gcc 10, `int count;` in several C units was one variable. This makes it one again, where
 * every definition is C's, starts as zero and has the same size, and the first is in no archive.
 */
struct words commons_merge(const struct words *link, const char *scratch);

#endif

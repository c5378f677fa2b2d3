/* Reads a macro out of a library's headers with no compiler, so #if is not followed. */
#ifndef NVCC_SAFE_LIBRARY_HEADERS_H
#define NVCC_SAFE_LIBRARY_HEADERS_H

#include "wrapper/base/words.h"
#include "wrapper/syntax/slice.h"

/* Its path in the first folder that has it, or NULL. */
const char *header_find(const struct words *folders, const char *name);
/* The same for a "header" in the folder of the file that includes it. NULL for a <header>. */
const char *header_find_beside(const char *from, struct slice header);

/*
 * The first token of the macro's first definition in the header, or else in the nearest that it
 * includes. One that is only another macro's name is followed. NULL if there is none.
 */
const char *header_macro(const struct words *folders, const char *header, const char *macro);

#endif

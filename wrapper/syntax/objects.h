/*
 * Follows tokens, and knows where the object starts whose member is being selected.
 *
 * Takes:  all of `static_cast<Card *>(p)[i]` in static_cast<Card *>(p)[i].clockRate
 * Leaves: the cast in (float)(card).clockRate
 */
#ifndef NVCC_SAFE_OBJECTS_H
#define NVCC_SAFE_OBJECTS_H

#include "wrapper/syntax/lexer.h"

/* Start with zeros. */
struct objects {
    struct LIST(struct object_level) levels;
    struct token previous;
};

/* For each token but directives. */
void objects_follow(struct objects *walk, const struct token *token);
/* The start of the expression that the last token, a dot, an arrow or `::`, continues. Or NULL. */
const char *objects_continued(const struct objects *walk);

#endif

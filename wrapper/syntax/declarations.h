/* Divides code into functions and the declarations between them. */
#ifndef NVCC_SAFE_DECLARATIONS_H
#define NVCC_SAFE_DECLARATIONS_H

#include "wrapper/syntax/tokens.h"

/* A function with its body, by the indices of tokens. */
struct definition {
    size_t start, name, open, close;
    bool is_kernel;
};

/* Start with zeros, but for the index of the first token in `function.start`. */
struct declaration {
    struct definition function; /* `open` is 0 unless it is one */
    size_t braces;              /* that are open in its body */
};

/*
 * Takes each token in turn as the last of `code`, and returns whether it ends the declaration. One
 * that is no function ends with a semicolon, with any brace, or with `public:` or the like.
 */
bool declaration_ends(struct declaration *declaration, const struct tokens *code);

#endif

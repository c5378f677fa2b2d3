/* Follows #if through a file as it is written, where only some macros are known. */
#ifndef NVCC_SAFE_CONDITIONALS_H
#define NVCC_SAFE_CONDITIONALS_H

#include "wrapper/syntax/directives.h"

/* Whether a condition holds, or code is compiled. */
enum certainty { NEVER, PERHAPS, SURELY };

struct macro_state {
    enum certainty defined;
    bool has_value;
    uint64_t value;
};

/* What the reader of a file knows of its macros. With all zeros, it knows nothing. */
struct known_macros {
    struct macro_state (*look_up)(void *context, const struct token *name);
    void *context;
};

/* For an #if, an #else or one of their relatives, taken by itself. */
enum certainty condition_holds(const struct token *directive, struct known_macros known);

/* What a macro with no parameters comes to in an #if. */
struct macro_state macro_value(const struct macro *macro, struct known_macros known);

/* An #if that has not ended yet. */
struct open_conditional {
    const char *start;
    enum certainty reached; /* the #if itself */
    enum certainty taken;   /* one of the branches so far */
    enum certainty current; /* the branch at hand */
};

/* Start with `known` set, and zeros for the rest. */
struct conditionals {
    struct known_macros known;
    struct LIST(struct open_conditional) open;
    struct slice ended; /* the one that ended last, from its #if to its #endif */
};

/* Takes any token, and returns its kind. An #else or #endif with no #if is DIRECTIVE_OTHER. */
enum directive_kind conditionals_follow(struct conditionals *conditionals,
                                        const struct token *token);
/* Whether the code after the last token is compiled. */
enum certainty conditionals_certainty(const struct conditionals *conditionals);

/* Of "both", and of "either". */
enum certainty certainty_lesser(enum certainty a, enum certainty b);
enum certainty certainty_greater(enum certainty a, enum certainty b);

#endif

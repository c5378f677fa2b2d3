/* Follows a unit's tokens, and knows of each in which namespace and what kind of code it lies. */
#ifndef NVCC_SAFE_NAMESPACES_H
#define NVCC_SAFE_NAMESPACES_H

#include "wrapper/base/words.h"
#include "wrapper/syntax/lexer.h"

/* One pair of brackets. */
struct bracket_level {
    struct token opener;
    struct token before; /* the token in front of the opener */
    struct slice space;  /* the namespace whose members are declared right here, or empty */
    bool is_outermost;   /* it is in no function, class or initialiser */
    /* Of the statement that is being read at this level: */
    struct token first;
    struct slice last_name;
    bool opens_namespace, opens_enum, opens_template, has_expression;
};

/* Start with namespaces_start(). */
struct namespaces {
    struct LIST(struct bracket_level) levels;
    struct words inline_names;
    struct token previous;
    struct token before_closed; /* in front of the brackets that were closed last */
    bool generic;
};

struct namespaces namespaces_start(void);
/* For each token but directives. */
void namespaces_follow(struct namespaces *walk, const struct token *token);
/* Whether the next token lies in an outermost declaration that is or holds a template. */
bool namespaces_is_generic(const struct namespaces *walk, const struct token *next);
/* Whether a name that comes next, with a parenthesis after it, is called and not declared. */
bool namespaces_expect_call(const struct namespaces *walk);
/* The innermost level, where the next token lies. */
const struct bracket_level *namespaces_level(const struct namespaces *walk);

#endif

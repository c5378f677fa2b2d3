/*
 * Tells from a preprocessed unit's tokens which errors nvcc's front end is sure to report. Whatever
 * may be a declaration, or lies in a template that may never be used, leaves a sign in doubt.
 */
#ifndef NVCC_SAFE_SIGNS_H
#define NVCC_SAFE_SIGNS_H

#include "wrapper/syntax/source.h"

enum sign_form {
    SIGN_CALL,       /* name() is called, and not declared */
    SIGN_SHORT_CALL, /* name(3) is called with so many arguments, and takes more */
    SIGN_TEMPLATE,   /* name<> is given template arguments, and not declared */
    SIGN_MEMBER,     /* owner.name is read, and nothing has a member of that name */
    SIGN_SCOPED,     /* owner::name is named, and not declared there; the name may be * */
    SIGN_EXCEPTION,  /* !name or !start* puts the signs beside it in doubt */
};

struct sign {
    enum sign_form form;
    const char *owner;
    const char *name;
    size_t arguments;
};

struct signs LIST(struct sign);

bool sign_parse(struct sign *sign, const char *word);
/* It stands for any name of its namespace. */
bool sign_is_broad(const struct sign *sign);

/* Whether source that is not preprocessed has something of that shape. */
bool sign_may_show(const struct sign *sign, const char *code);

/* Appends one rule's signs, unless the unit's own code has one of their exceptions. */
void signs_add_unless_excepted(struct signs *all, const struct signs *more,
                               const struct source *source);

struct sure_error {
    const struct sign *sign;
    const char *name; /* the one that is missing */
    struct place place;
    const char *line;
};

struct sure_errors {
    struct LIST(struct sure_error) list;
    /* Every line with a sign's name. A use that is in doubt may still rule a repair out. */
    struct words mentions;
};

/* All of it is empty if no error is sure. */
struct sure_errors signs_sure_errors(const struct signs *signs, const struct source *source);

#endif

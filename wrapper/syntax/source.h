/* A preprocessed unit, and which parts of it are the project's own. */
#ifndef NVCC_SAFE_SOURCE_H
#define NVCC_SAFE_SOURCE_H

#include "wrapper/base/words.h"
#include "wrapper/syntax/lexer.h"

/* Lines that follow each other in one file. */
struct passage {
    struct slice text;
    struct place place;
};

struct source {
    const struct text *text;
    /* All but the system's, the toolkit's and our own headers, which are the bulk of most units. */
    struct LIST(struct passage) own;
    struct LIST(struct place) entered; /* the start of each #include's file */
};

/* `name` stands for the text up to the first line marker. */
struct source source_open(const struct text *text, const char *name);
/* The files of the own passages, each once. */
struct words source_own_files(const struct source *source);
/* Every file that an #include brought in, each once. */
struct words source_headers(const struct source *source);

/* Start with `struct source_reader reader = {source}`. */
struct source_reader {
    const struct source *source;
    size_t passages_begun;
    struct lexer lexer;
};

/* The next token of the project's own that is no directive. */
struct token source_next(struct source_reader *reader);
/* Whether one of those is that name, or for "name*" starts so. */
bool source_mentions(const struct source *source, const char *name);
/* Whether the name is a member of cuda.h's CUdevprop, in a unit that has no use for that struct. */
bool source_ignores_member(const struct source *source, const struct token *name);

/*
 * Gathers the tokens up to the end of the next function's body, or of the next declaration outside
 * any function, and returns whether there were any. `*body` is the index of the body's brace, or 0.
 */
bool source_next_declaration(struct source_reader *reader, struct tokens *tokens, size_t *body);

#endif

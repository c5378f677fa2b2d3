/* A preprocessed unit, and which parts of it are the project's own. */
#ifndef NVCC_SAFE_SOURCE_H
#define NVCC_SAFE_SOURCE_H

#include "wrapper/base/words.h"
#include "wrapper/syntax/declarations.h"

/* Lines that follow each other in one file. */
struct passage {
    struct slice text;
    struct place place;
};

struct entered_file {
    struct place start;
    bool enters_toolkit; /* from the project's own code */
};

struct source {
    const struct text *text;
    /* All but the system's, the toolkit's and our own headers, which are the bulk of most units. */
    struct LIST(struct passage) own;
    struct LIST(struct entered_file) entered;
};

/* `name` stands for the text up to the first line marker. */
struct source source_open(const struct text *text, const char *name);
/* The files of the own passages, each once. */
struct words source_own_files(const struct source *source);
/* Every file that an #include brought in, each once. */
struct words source_headers(const struct source *source);
/* Those of the toolkit that the project's own code is the first to include. */
struct words source_toolkit_includes(const struct source *source);

/* Start with `struct source_reader reader = {source}`. */
struct source_reader {
    const struct source *source;
    size_t passages_begun;
    struct lexer lexer;
    struct token_buffer buffer;
};

/* The next token of the project's own that is no directive. */
struct token source_next(struct source_reader *reader);
/* All of those at once, which takes much memory. */
struct tokens source_tokens(const struct source *source);
/* Whether their text has that part anywhere, which is quick to find out. */
bool source_contains(const struct source *source, const char *part);
/* Whether one of those is that name, or for "name*" starts so. */
bool source_mentions(const struct source *source, const char *name);

/*
 * Gathers the tokens of the next function or other declaration, which are valid until the next
 * call, and returns whether there were any. `*body` is the index of the body's brace, or 0.
 */
bool source_next_declaration(struct source_reader *reader, struct tokens *tokens, size_t *body);

#endif

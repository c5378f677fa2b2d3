/* A C or C++ file as it is written: its tokens, directives and functions. No macro is expanded. */
#ifndef NVCC_SAFE_OUTLINE_H
#define NVCC_SAFE_OUTLINE_H

#include "wrapper/syntax/lexer.h"

/* Every list of tokens here may be read this far beyond either end. */
enum { OUTLINE_MARGIN = 4 };

struct directive {
    struct slice text;
    struct tokens tokens; /* after the # */
    size_t next_code;     /* the index of the token that follows it */
    size_t conditions;    /* how many #if it lies in, an include guard aside */
    bool in_braces;
    struct slice header; /* of an #include, with its quotes or angle brackets */
};

/* By the indices of tokens. */
struct definition {
    size_t start, name, open, close;
    bool is_kernel;
};

struct outline {
    struct tokens code;
    struct LIST(struct directive) directives;
    struct LIST(struct definition) functions;
    struct LIST(struct slice) conditionals; /* each from its #if to its #endif, the inner first */
    const char *top;                        /* the line before which an #include can go */
};

struct outline outline_read(const struct text *text);

/* The function whose head or body has that token, or NULL. */
const struct definition *outline_function_at(const struct outline *outline, size_t index);
/* The index of the first token on that line or after it. */
size_t outline_first_from_line(const struct outline *outline, unsigned line);
/* The index of the first token of the statement that has this one. */
size_t outline_statement_start(const struct outline *outline, size_t index);
/* The index of the next semicolon outside brackets, or of the bracket that ends the search. */
size_t outline_statement_end(const struct outline *outline, size_t index);
/* The index of the bracket that opens the one at `close`, or 0. */
size_t tokens_opening(const struct tokens *tokens, size_t close);
bool token_assigns(const struct token *token);

/* These take a place in a text that starts at `first` and ends with a NUL. */
const char *line_start(const char *first, const char *at);
/* At the line's end, before any carriage return. */
const char *line_end(const char *at);
/* After the line's newline, or at the end of the text. */
const char *line_after(const char *at);
/* The blanks that its line starts with. */
struct slice line_indent(const char *first, const char *at);
bool line_starts_with(const char *first, const char *at);

#endif

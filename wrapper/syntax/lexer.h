/* The lexer of C and C++, as written or preprocessed. It allocates nothing. */
#ifndef NVCC_SAFE_LEXER_H
#define NVCC_SAFE_LEXER_H

#include "wrapper/syntax/slice.h"

enum token_kind {
    TOKEN_END,
    TOKEN_NAME,
    TOKEN_NUMBER,
    TOKEN_LITERAL,   /* a string, a raw string or a character, with any prefix */
    TOKEN_SIGN,      /* >> is two, as it may close two templates */
    TOKEN_DIRECTIVE, /* a whole one, from its # on */
};

struct token {
    enum token_kind kind;
    struct slice text;
    struct place place;
};

struct lexer {
    const char *next;
    const char *end;
    struct place place;
    bool within_line; /* a # is no directive here */
};

struct lexer lexer_start(struct slice text, struct place place);
/* For a whole text, from its line 1 on. */
struct lexer lexer_of(const struct text *text);
/* For the tokens of a directive, after its #. */
struct lexer lexer_within(const struct token *directive);
/* A line marker is returned like any directive, and sets the place of what follows. */
struct token lexer_next(struct lexer *lexer);
/* The next token that is no directive. */
struct token lexer_next_code(struct lexer *lexer);
/* Whether that token would be the word. */
bool lexer_is_at(struct lexer lexer, const char *word);

struct line_marker {
    struct place place;
    bool changes_file; /* an #include begins or ends here */
    bool enters;       /* it begins */
    bool system;
};

bool line_marker_parse(const struct token *directive, struct line_marker *marker);

/* Both are false for a literal, whatever it holds. */
bool token_is(const struct token *token, const char *word);
bool token_among(const struct token *token, const char *list);
/* 1 for an opening bracket, brace or parenthesis, -1 for a closing one, or else 0. */
int token_nesting(const struct token *token);
bool token_assigns(const struct token *token);

#endif

/* What a directive is, and its parts. */
#ifndef NVCC_SAFE_DIRECTIVES_H
#define NVCC_SAFE_DIRECTIVES_H

#include "wrapper/syntax/lexer.h"

enum directive_kind {
    DIRECTIVE_NONE, /* the token is code */
    DIRECTIVE_IF,   /* also #ifdef and #ifndef */
    DIRECTIVE_ELSE, /* also #elif and its relatives */
    DIRECTIVE_ENDIF,
    DIRECTIVE_DEFINE,
    DIRECTIVE_INCLUDE,
    DIRECTIVE_ERROR,
    DIRECTIVE_OTHER,
};

enum directive_kind directive_kind(const struct token *token);
/* For the tokens after its keyword. */
struct lexer directive_operands(const struct token *directive);
/* What an #include names, with its quotes or angle brackets. Empty for a macro or another token. */
struct slice directive_header(const struct token *token);
/* The same without them. */
const char *header_name(struct slice header);

struct macro {
    struct token name; /* of the kind TOKEN_END unless the token is a #define */
    struct lexer body; /* with any parameters */
};

struct macro directive_macro(const struct token *token);

#endif

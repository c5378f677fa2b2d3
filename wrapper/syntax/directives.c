#include "wrapper/syntax/directives.h"

enum directive_kind directive_kind(const struct token *token)
{
    static const char *const keywords[] = {
        [DIRECTIVE_IF] = "if ifdef ifndef", [DIRECTIVE_ELSE] = "else elif elifdef elifndef",
        [DIRECTIVE_ENDIF] = "endif",        [DIRECTIVE_DEFINE] = "define",
        [DIRECTIVE_INCLUDE] = "include",    [DIRECTIVE_ERROR] = "error"};
    if (token->kind != TOKEN_DIRECTIVE)
        return DIRECTIVE_NONE;
    struct lexer lexer = lexer_within(token);
    const struct token keyword = lexer_next(&lexer);
    enum directive_kind kind = DIRECTIVE_IF;
    while (kind < DIRECTIVE_OTHER && !token_among(&keyword, keywords[kind]))
        kind++;
    return kind;
}

struct lexer directive_operands(const struct token *directive)
{
    struct lexer lexer = lexer_within(directive);
    (void)lexer_next(&lexer);
    return lexer;
}

struct slice directive_header(const struct token *token)
{
    if (directive_kind(token) != DIRECTIVE_INCLUDE)
        return (struct slice){0};
    struct lexer operands = directive_operands(token);
    const struct slice first = lexer_next(&operands).text;
    if (!slice_starts(first, "<") && !slice_starts(first, "\""))
        return (struct slice){0};
    const char closer = *first.at == '<' ? '>' : '"';
    for (const char *at = first.at + 1; at < operands.end && *at != '\n'; at++)
        if (*at == closer)
            return slice_between(first.at, at + 1);
    return (struct slice){0};
}

const char *header_name(struct slice header)
{
    return str_slice(header.at + 1, header.size - 2);
}

struct macro directive_macro(const struct token *token)
{
    struct macro macro = {0};
    if (directive_kind(token) == DIRECTIVE_DEFINE) {
        macro.body = directive_operands(token);
        macro.name = lexer_next(&macro.body);
    }
    return macro;
}

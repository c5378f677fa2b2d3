#include "wrapper/edit/npp_prototypes.h"

bool npp_is_name(const struct token *token)
{
    return token->kind == TOKEN_NAME &&
           (slice_starts(token->text, "nppi") || slice_starts(token->text, "npps"));
}

static struct npp_prototype with_parameters(const struct tokens *parameters)
{
    struct npp_prototype prototype = {0};
    struct words words = {0};
    const char *name = "";
    for (size_t i = 0; i < parameters->count; i++) {
        const struct token *token = &parameters->at[i];
        if (!token_is(token, ","))
            words_add(&words, slice_string(token->text));
        if (token->kind == TOKEN_NAME && (i == 0 || !token_is(&token[-1], "[")))
            name = slice_string(token->text);
        if (token_is(token, ",") || i + 1 == parameters->count) {
            words_add(&prototype.declarations, words_join(&words, " "));
            words_add(&prototype.names, name);
            words = (struct words){0};
        }
    }
    return prototype;
}

struct npp_prototype npp_prototype_read(struct lexer lexer)
{
    struct tokens parameters = {0};
    struct token token = lexer_next(&lexer);
    if (!token_is(&token, "("))
        return (struct npp_prototype){0};
    while ((token = lexer_next(&lexer)).kind != TOKEN_END && !token_among(&token, "( )"))
        if (token.kind != TOKEN_DIRECTIVE)
            LIST_PUSH(&parameters, token);
    struct npp_prototype prototype = with_parameters(&parameters);
    token = lexer_next(&lexer);
    prototype.end = token_is(&token, ";") ? slice_end(token.text).at : NULL;
    return prototype;
}

struct npp_prototype npp_prototype_without_context(struct npp_prototype twin)
{
    if (twin.names.count) {
        twin.declarations.count--;
        twin.names.count--;
    }
    return twin;
}

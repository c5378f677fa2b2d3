#include "wrapper/edit/npp_prototypes.h"

bool npp_is_name(const struct token *token)
{
    return token->kind == TOKEN_NAME &&
           (slice_starts(token->text, "nppi") || slice_starts(token->text, "npps"));
}

/* NPP has thousands, so their parameters are read only on demand. */
struct npp_declaration {
    struct slice text; /* from the name to the end of the parameters */
    const char *end;
    bool is_defined;
};

static void add_declaration(struct npp_prototypes *all, const struct token *name,
                            struct lexer *lexer)
{
    struct token last = *name;
    if (lexer_is_at(*lexer, "("))
        while (last.kind != TOKEN_END && !token_is(&last, ")"))
            last = lexer_next_code(lexer);
    const struct token after = lexer_next_code(lexer);
    const bool is_prototype = token_is(&last, ")") && token_is(&after, ";");
    struct npp_declaration *declaration = TABLE_ITEM(all, name->text);
    declaration->is_defined |= !is_prototype;
    if (declaration->text.size)
        return;
    declaration->text = slice_spanning(name->text, last.text);
    declaration->end = is_prototype ? slice_end(after.text).at : NULL;
}

/*
 * Takes:  NppStatus nppsSum_32f(const Npp32f *pSrc, int nLength, Npp32f *pSum, Npp8u *pBuffer);
 * Leaves: NppStatus status = nppsSum_32f(values, count, sum, buffer);
 */
struct npp_prototypes npp_prototypes_read(const struct text *unit)
{
    struct npp_prototypes all = {0};
    struct lexer lexer = lexer_of(unit);
    bool after_type = false;
    for (struct token token; (token = lexer_next_code(&lexer)).kind != TOKEN_END;) {
        if (after_type && npp_is_name(&token))
            add_declaration(&all, &token, &lexer);
        after_type = token_is(&token, "NppStatus");
    }
    return all;
}

static const char *parameter_name(struct tokens parameter)
{
    struct slice name = slice_of("");
    LIST_EACH (const struct token, token, &parameter)
        if (token->kind == TOKEN_NAME && !token_is(token - 1, "["))
            name = token->text;
    return slice_string(name);
}

struct npp_prototype npp_prototype_find(struct npp_prototypes *all, const char *name)
{
    const struct npp_declaration *found = TABLE_ITEM(all, slice_of(name));
    if (!found->text.size)
        return (struct npp_prototype){0};
    const struct tokens tokens = tokens_read(lexer_start(found->text, (struct place){0}));
    struct npp_prototype prototype = {.end = found->end, .is_defined = found->is_defined};
    for (struct tokens parameter;
         (parameter = tokens_argument(&tokens, 0, prototype.names.count)).count;) {
        words_add(&prototype.declarations, tokens_join(parameter));
        words_add(&prototype.names, parameter_name(parameter));
    }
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

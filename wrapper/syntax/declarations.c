#include "wrapper/syntax/declarations.h"

/*
 * The index of the name of the function that the last token opens, or else of that token. A
 * lambda's name is the end of its captures.
 *
 * Takes:  __global__ void __launch_bounds__(256) scale(float *v) {
 * Leaves: struct __align__(16) {
 */
static size_t find_name(const struct tokens *code, size_t start)
{
    const struct token *at = code->at;
    const size_t brace = code->count - 1;
    if (!token_among(&at[brace] - 1, ") const volatile noexcept override final"))
        return brace;
    for (size_t i = start; i < brace; i++) {
        if (token_is(&at[i], "operator"))
            return i;
        if (!token_is(&at[i], "("))
            continue;
        const struct token *before = &at[i] - 1;
        const bool is_attribute =
            token_among(before, "__launch_bounds__ __attribute__ __declspec __align__ decltype");
        if (!is_attribute && (before->kind == TOKEN_NAME || token_is(before, "]")))
            return i - 1;
        i = tokens_closing(code, i);
    }
    return brace;
}

static bool opens_body(struct definition *function, const struct tokens *code)
{
    const size_t name = find_name(code, function->start);
    if (name == code->count - 1)
        return false;
    function->name = name;
    function->open = code->count - 1;
    function->is_kernel = tokens_have(tokens_between(code, function->start, name), "__global__");
    return true;
}

bool declaration_ends(struct declaration *declaration, const struct tokens *code)
{
    const struct token *token = &code->at[code->count - 1];
    if (token->kind != TOKEN_SIGN || token->text.size != 1)
        return false;
    switch (*token->text.at) {
    case '{':
        if (!declaration->braces && !opens_body(&declaration->function, code))
            return true;
        declaration->braces++;
        return false;
    case '}':
        declaration->function.close = code->count - 1;
        return !declaration->braces || --declaration->braces == 0;
    case ':':
        return !declaration->braces && token_among(token - 1, "public private protected");
    default:
        return !declaration->braces && *token->text.at == ';';
    }
}

#include "wrapper/syntax/device_symbols.h"

/* Each is the place in the text where it first happens, or NULL. */
struct device_symbol {
    const char *declared, *defined, *overloaded;
};

/* What has been read of one declaration. */
struct progress {
    bool on_device, is_template, in_initialiser;
    struct slice last_name;
};

static void note_first(const char **place, const struct token *token)
{
    if (!*place)
        *place = token->text.at;
}

static bool names_device(struct tokens attribute)
{
    LIST_EACH (const struct token, token, &attribute)
        if (token_among(token, "constant device global managed") && token_is(token + 1, ")"))
            return true;
    return false;
}

/*
 * Takes:  a and b in __constant__ float a[2] = {0, 1}, b;
 * Leaves: namespace n { __device__ int c; } and template <class T> __device__ T d;
 */
static void read_token(struct device_symbols *symbols, struct progress *progress,
                       const struct token *token)
{
    const bool declares =
        progress->on_device && !progress->is_template && !progress->in_initialiser;
    if (declares && token->kind == TOKEN_NAME && token_among(token + 1, "; , = [ (")) {
        progress->last_name = token->text;
        note_first(&TABLE_ITEM(symbols, token->text)->declared, token);
    }
    if (declares && token_is(token, "{") && progress->last_name.size) {
        struct device_symbol *symbol = TABLE_ITEM(symbols, progress->last_name);
        note_first(symbol->defined ? &symbol->overloaded : &symbol->defined, token);
    }
    progress->is_template |= token_is(token, "template");
    if (token_among(token, ", =") && !progress->is_template)
        progress->in_initialiser = token_is(token, "=");
    if (token_is(token, ";") || (token_is(token, "{") && !progress->in_initialiser))
        *progress = (struct progress){0};
}

struct device_symbols device_symbols_read(const struct tokens *code)
{
    struct device_symbols symbols = {0};
    struct progress progress = {0};
    for (size_t i = 0; i < code->count; i++) {
        const struct token *token = &code->at[i];
        read_token(&symbols, &progress, token);
        const bool opens_linkage = token_is(token, "{") && token[-1].kind == TOKEN_LITERAL;
        if (token_nesting(token) <= 0 || opens_linkage)
            continue;
        const size_t close = tokens_closing(code, i);
        progress.on_device |= token_is(token, "(") && names_device(tokens_between(code, i, close));
        i = close;
    }
    return symbols;
}

bool device_symbols_have(struct device_symbols *symbols, struct slice name, const char *at)
{
    const struct device_symbol *symbol = TABLE_ITEM(symbols, name);
    const bool is_ambiguous = symbol->overloaded && symbol->overloaded < at;
    return symbol->declared && symbol->declared < at && !is_ambiguous;
}

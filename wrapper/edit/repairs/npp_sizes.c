/*
 * Until CUDA 12.4, NPP stored the size of a scratch buffer in an int, and now it stores a size_t.
 * C++ refuses the old call, and in C the library overruns the int. Unless the variable is plainly a
 * size_t, the compiler gets a form of the call for an int, and chooses by the argument's type.
 *
 * Takes:  int size; nppsSumGetBufferSize_32f(count, &size);
 * Leaves: size_t size; nppsSumGetBufferSize_32f(count, &size);
 */
#include "wrapper/edit/npp_prototypes.h"
#include "wrapper/edit/repairs/repairs.h"

#include <string.h>

struct sizing {
    const char *name;
    struct npp_prototype prototype;
    size_t size_at; /* among the parameters */
};

/* The prototype has no end unless NPP's function of that name stores a size_t. */
static struct sizing sizing_of(struct npp_prototypes *all, const char *name)
{
    struct sizing sizing = {name, npp_prototype_find(all, name), 0};
    const size_t contexts = str_ends(name, NPP_TWIN);
    if (!sizing.prototype.names.count && !contexts)
        sizing.prototype =
            npp_prototype_without_context(npp_prototype_find(all, str_format("%s" NPP_TWIN, name)));
    const struct words *declarations = &sizing.prototype.declarations;
    sizing.size_at = declarations->count - 1 - contexts;
    if (declarations->count <= contexts ||
        !str_starts(declarations->at[sizing.size_at], "size_t *"))
        sizing.prototype.end = NULL;
    return sizing;
}

/* The type that a declaration such as `int a, *b;` gives the name, or NULL. */
static const struct token *declared_type(const struct token *name)
{
    if (name[-1].kind != TOKEN_NAME && !token_among(name - 1, "* & ,"))
        return NULL;
    for (const struct token *token = name - 1; !token_among(token, "; { } ( )"); token--)
        if (token_among(token, "size_t int unsigned Npp32s Npp32u int32_t uint32_t"))
            return token;
    return NULL;
}

/*
 * Takes:  &size, where each declaration of that name is like size_t size;
 * Leaves: &size, where another function has int size;
 */
static bool is_plainly_wide(const struct tokens *tokens, const struct tokens *argument)
{
    const struct token *variable = NULL;
    LIST_EACH (const struct token, token, argument) {
        if (token_among(token, "size_t void __null nullptr"))
            return true;
        if (token_is(token, "["))
            break;
        variable = token->kind == TOKEN_NAME ? token : variable;
    }
    bool wide = !variable;
    for (size_t i = 0; variable && i < tokens->count; i++) {
        const struct token *type =
            slice_equal(tokens->at[i].text, variable->text) ? declared_type(&tokens->at[i]) : NULL;
        if (type && !token_is(type, "size_t"))
            return false;
        wide = wide || type;
    }
    return wide;
}

/* `head` is all that comes before the parameters, and `type` that of the size. */
static const char *narrow_form(const struct sizing *sizing, const char *head, const char *type)
{
    struct words declarations = words_from(&sizing->prototype.declarations, 0);
    struct words arguments = words_from(&sizing->prototype.names, 0);
    declarations.at[sizing->size_at] = str_format("%s *nvcc_safe_size", type);
    arguments.at[sizing->size_at] = "&nvcc_safe_wide";
    return str_format(
        "%s(%s) { size_t nvcc_safe_wide = 0; NppStatus nvcc_safe_status = %s(%s); "
        "if (nvcc_safe_status < 0) return nvcc_safe_status; "
        "*nvcc_safe_size = (%s)nvcc_safe_wide; "
        "return (size_t)*nvcc_safe_size == nvcc_safe_wide ? nvcc_safe_status : NPP_SIZE_ERROR; }",
        head, words_join(&declarations, ", "), sizing->name, words_join(&arguments, ", "), type);
}

static void add_narrow_form(const struct sizing *sizing, bool is_cxx, struct results *results)
{
    const char *name = sizing->name;
    const char *head = str_format(is_cxx ? "template <class T> inline NppStatus %s"
                                         : "static __inline__ NppStatus nvcc_safe_%s",
                                  name);
    const char *form = narrow_form(sizing, head, is_cxx ? "T" : "int");
    if (is_cxx)
        form = str_format("extern \"C++\" { %s }", form);
    results_replace(results, RULE_NPP_INT_SIZE, (struct slice){sizing->prototype.end, 0},
                    str_format(" NppStatus %s(%s); %s", name,
                               words_join(&sizing->prototype.declarations, ", "), form));
}

/* C has no overloads, so each call makes the choice. */
static void choose_by_size(const struct token *name, const struct tokens *argument,
                           struct results *results)
{
    results_replace(
        results, RULE_NPP_INT_SIZE, name->text,
        str_format("__builtin_choose_expr(sizeof *(%s) == sizeof(int), nvcc_safe_%s, %s)",
                   tokens_join(*argument), slice_string(name->text), slice_string(name->text)));
}

static bool is_call_for_size(const struct token *name)
{
    const bool asks_for_size = npp_is_name(name) && slice_contains(name->text, "Size");
    return asks_for_size && token_has_arguments(name) && !token_among(name - 1, ". -> NppStatus");
}

void repair_npp_sizes(struct edit_subject *subject, struct results *results)
{
    if (!source_mentions(&subject->source, "npp*"))
        return;
    const struct tokens tokens = source_tokens(&subject->source);
    const bool is_cxx = strstr(text_string(subject->source.text), "extern \"C\"") != NULL;
    struct npp_prototypes prototypes = {0};
    struct TABLE(struct sizing) sizings = {0};
    struct words repaired = {0};
    for (size_t i = 0; i < tokens.count; i++) {
        if (!is_call_for_size(&tokens.at[i]))
            continue;
        if (!sizings.count)
            prototypes = npp_prototypes_read(subject->source.text);
        const char *name = slice_string(tokens.at[i].text);
        struct sizing *sizing = TABLE_ITEM(&sizings, tokens.at[i].text);
        if (!sizing->name)
            *sizing = sizing_of(&prototypes, name);
        const struct tokens argument = tokens_argument(&tokens, i, sizing->size_at);
        if (!sizing->prototype.end || is_plainly_wide(&tokens, &argument))
            continue;
        if (!is_cxx)
            choose_by_size(&tokens.at[i], &argument, results);
        if (!words_add_once(&repaired, name))
            continue;
        add_narrow_form(sizing, is_cxx, results);
        results_change(results, RULE_NPP_INT_SIZE, tokens.at[i].place,
                       str_format("let %s store its size in an int", name));
    }
}

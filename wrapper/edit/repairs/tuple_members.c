/*
 * Thrust's tuple had a member get<N>(). Today's has the same function under another name.
 *
 * Takes:  pair.get<0>()
 * Leaves: the whole unit, if the project declares a get of its own
 */
#include "wrapper/edit/repairs/repairs.h"

static bool is_member_call(const struct tokens *tokens, size_t name)
{
    const size_t sign = name - 1 - (name > 1 && token_is(&tokens->at[name - 1], "template"));
    return name && token_among(&tokens->at[sign], ". ->") && token_is(&tokens->at[name + 1], "<");
}

/* As in `template <int N> T &get(`. */
static bool is_declared_template(const struct tokens *tokens, size_t name)
{
    if (!token_is(&tokens->at[name + 1], "(") || !name ||
        token_among(&tokens->at[name - 1], ". -> ::"))
        return false;
    for (size_t i = name; i-- > 0 && !token_among(&tokens->at[i], "; { }");)
        if (token_is(&tokens->at[i], "template"))
            return true;
    return false;
}

void repair_tuple_members(struct edit_subject *subject, struct results *results)
{
    const struct tokens tokens = source_tokens(&subject->source);
    struct indices calls = {0};
    for (size_t i = 0; i + 1 < tokens.count; i++) {
        if (!token_is(&tokens.at[i], "get"))
            continue;
        if (is_declared_template(&tokens, i))
            return;
        if (is_member_call(&tokens, i))
            LIST_PUSH(&calls, i);
    }
    LIST_EACH (const size_t, call, &calls) {
        results_replace(results, RULE_TUPLE_GET, tokens.at[*call].text, "__get_impl");
        results_change(results, RULE_TUPLE_GET, tokens.at[*call].place,
                       "gave a tuple its member get<N>() back");
    }
}

/*
 * Before C++11, `bits<N >> 1>` held a shift. It gets parentheses. Where the same tokens are a
 * comparison, as in `i < n >> 1`, the shift already binds first, so those change nothing.
 *
 * Takes:  bits<N >> 1> half;
 * Leaves: list<bits<N>> all;
 */
#include "wrapper/edit/repairs/repairs.h"

enum { LONGEST_OPERAND = 64 };

/* Two brackets that close templates are never followed by a number, nor by a name and a third. */
static bool is_shift(const struct token *sign)
{
    if (!token_is(sign, ">") || !token_is(&sign[1], ">") || sign[1].text.at != sign->text.at + 1)
        return false;
    if (sign[2].kind == TOKEN_NUMBER)
        return token_among(&sign[3], "> ,");
    return sign[2].kind == TOKEN_NAME && token_is(&sign[3], ">") &&
           !token_among(&sign[2], "const volatile");
}

/* The first token of the left operand, if it starts an argument and binds tighter than a shift. */
static const struct token *operand_start(const struct tokens *tokens, size_t sign)
{
    int parentheses = 0;
    int templates = 0;
    for (size_t i = sign; i-- > 0 && sign - i < LONGEST_OPERAND;) {
        const struct token *token = &tokens->at[i];
        parentheses -= token_nesting(token);
        if (parentheses < 0)
            return NULL;
        if (parentheses || token_nesting(token))
            continue;
        if (token_is(token, ">") && (templates || token_is(&token[1], "::")))
            templates++;
        else if (templates)
            templates -= token_is(token, "<");
        else if (token_among(token, "< ,"))
            return i + 1 < sign ? token + 1 : NULL;
        else if (token->kind == TOKEN_SIGN && !token_among(token, ":: + - * / % ~"))
            return NULL;
    }
    return NULL;
}

void repair_template_shifts(struct edit_subject *subject, struct results *results)
{
    struct source_reader reader = {.source = &subject->source};
    struct tokens tokens = {0};
    for (size_t body; source_next_declaration(&reader, &tokens, &body);) {
        for (size_t i = 0; i + 3 < tokens.count; i++) {
            const struct token *start = is_shift(&tokens.at[i]) ? operand_start(&tokens, i) : NULL;
            if (!start)
                continue;
            results_replace(results, RULE_TEMPLATE_SHIFT, slice_start(start->text), "(");
            results_replace(results, RULE_TEMPLATE_SHIFT, slice_end(tokens.at[i + 2].text), ")");
            results_change(results, RULE_TEMPLATE_SHIFT, start->place,
                           "put parentheses around a shift");
        }
    }
}

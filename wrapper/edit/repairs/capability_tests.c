/*
 * A test that was meant as "1.3 or later" is false for 9.0.
 *
 * Takes:  if (card.major >= 1 && card.minor >= 3)
 * Leaves: if (card.major > 1 || (card.major == 1 && card.minor >= 3))
 */
#include "wrapper/edit/repairs/repairs.h"

/* Reads `MEMBER SIGN NUMBER`. */
static bool is_compared(const struct token *member, const char *sign, uint64_t *number)
{
    return token_is(member + 1, sign) && slice_to_number(member[2].text, number);
}

static bool goes_by_minor_alone(const struct token *major)
{
    enum { REACH = 15, FIRST_MODERN_MAJOR = ARCH_VOLTA / 10 };
    const bool at_least = token_is(major + 1, ">=");
    const char *sign = at_least ? ">=" : "<";
    uint64_t number = 0;
    if (!is_compared(major, sign, &number) || number >= FIRST_MODERN_MAJOR)
        return false;
    bool joined = false;
    for (const struct token *token = major + 3; token - major < REACH; token++) {
        if (token_is(token, "minor"))
            return joined && is_compared(token, sign, &number) && number;
        if (token_among(token, at_least ? "major ; { ||" : "major ; { &&"))
            return false;
        joined |= token_among(token, "&& ||");
    }
    return false;
}

void warn_of_capability_tests(struct edit_subject *subject, struct results *results)
{
    if (!source_mentions(&subject->source, "minor") ||
        !source_mentions(&subject->source, "cudaDeviceProp"))
        return;
    struct source_reader reader = {.source = &subject->source};
    struct tokens tokens;
    for (size_t body; source_next_declaration(&reader, &tokens, &body);) {
        bool major_was_tested = false;
        LIST_EACH (const struct token, token, &tokens) {
            major_was_tested &= !token_among(token, "; {");
            if (!token_is(token, "major") || !token_is_member(token))
                continue;
            if (!major_was_tested && goes_by_minor_alone(token))
                results_warn(
                    results, RULE_CAPABILITY_TEST, token->place,
                    "this test of a compute capability treats a newer GPU with a lower minor "
                    "number, such as 9.0, as an older one. Compare major * 10 + minor");
            major_was_tested = true;
        }
    }
}

/*
 * A test that was meant as "1.3 or later" is false for 9.0. In an old unit the minor number is
 * made to count only for that major number. Other units get a warning.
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

/* The member `minor` of such a test, or NULL. */
static const struct token *lone_minor(const struct token *major)
{
    enum { REACH = 15, FIRST_MODERN_MAJOR = ARCH_VOLTA / 10 };
    const bool at_least = token_is(major + 1, ">=");
    const char *sign = at_least ? ">=" : "<";
    uint64_t number = 0;
    if (!is_compared(major, sign, &number) || number >= FIRST_MODERN_MAJOR)
        return NULL;
    bool joined = false;
    for (const struct token *token = major + 3; token - major < REACH; token++) {
        if (token_is(token, "minor"))
            return joined && is_compared(token, sign, &number) && number ? token : NULL;
        if (token_among(token, at_least ? "major ; { ||" : "major ; { &&"))
            return NULL;
        joined |= token_among(token, "&& ||");
    }
    return NULL;
}

/* What stands before the member, as `cards[i].`. It has no call, and so may be read twice. */
static struct tokens object_before(const struct token *member)
{
    const struct token *start = member;
    while (start[-1].kind == TOKEN_NUMBER || token_among(start - 1, ". -> [ ]") ||
           (start[-1].kind == TOKEN_NAME && start->kind != TOKEN_NAME))
        start--;
    return (struct tokens){start, (size_t)(member - start)};
}

/* Only where the two comparisons are all that the `&&` or `||` joins. */
static bool repair(const struct token *major, const struct token *minor, struct results *results)
{
    const bool at_least = token_is(major + 1, ">=");
    const struct tokens object = object_before(minor);
    const struct tokens of_major = object_before(major);
    const char *card = tokens_join(object);
    const char *between = tokens_join((struct tokens){major + 3, (size_t)(object.at - major - 3)});
    const char *sign = at_least ? "&&" : "||";
    if (object.at->kind != TOKEN_NAME || !str_equal(card, tokens_join(of_major)) ||
        !token_among(of_major.at - 1, at_least ? "( = && || return" : "( = || return") ||
        !token_among(minor + 3, at_least ? ") ; ? && ||" : ") ; ? ||") ||
        !(str_equal(between, sign) || str_equal(between, str_format(") %s (", sign))))
        return false;
    results_replace(results, RULE_CAPABILITY_TEST, slice_start(object.at->text),
                    str_format("(%s major %s %s %s ", card, at_least ? ">" : "==",
                               slice_string(major[2].text), at_least ? "||" : "&&"));
    results_replace(results, RULE_CAPABILITY_TEST, slice_end(minor[2].text), ")");
    results_change(results, RULE_CAPABILITY_TEST, major->place,
                   str_format("made this test of a compute capability take every GPU from %s.%s on",
                              slice_string(major[2].text), slice_string(minor[2].text)));
    return true;
}

void repair_capability_tests(struct edit_subject *subject, struct results *results)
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
            const struct token *minor = major_was_tested ? NULL : lone_minor(token);
            if (minor && !(subject->facts->old && repair(token, minor, results)))
                results_warn(
                    results, RULE_CAPABILITY_TEST, token->place,
                    "this test of a compute capability treats a newer GPU with a lower minor "
                    "number, such as 9.0, as an older one. Compare major * 10 + minor");
            major_was_tested = true;
        }
    }
}

/* `major >= 1 && minor >= 3` was meant as "1.3 or later", and is false for 9.0. */
#include "wrapper/edit/repairs/repairs.h"

/* Reads `MEMBER SIGN NUMBER`, from after the member on. */
static bool compared(struct source_reader *reader, const char *signs, uint64_t *number)
{
    const struct token sign = source_next(reader);
    return token_among(&sign, signs) && slice_to_number(source_next(reader).text, number);
}

static bool goes_by_minor_alone(struct source_reader reader)
{
    enum { REACH = 12, FIRST_MODERN_MAJOR = ARCH_VOLTA / 10 };
    struct source_reader again = reader;
    uint64_t number = 0;
    const bool at_least = compared(&reader, ">=", &number);
    if ((!at_least && !compared(&again, "<", &number)) || number >= FIRST_MODERN_MAJOR)
        return false;
    bool joined = false;
    for (int i = 0; i < REACH; i++) {
        const struct token token = source_next(&reader);
        if (token_is(&token, "minor"))
            return joined && compared(&reader, at_least ? ">=" : "<", &number) && number;
        if (token_among(&token, at_least ? "major ; { ||" : "major ; { &&"))
            return false;
        joined |= token_among(&token, "&& ||");
    }
    return false;
}

void warn_of_capability_tests(struct edit_subject *subject, struct results *results)
{
    if (!source_mentions(&subject->source, "minor") ||
        !source_mentions(&subject->source, "cudaDeviceProp"))
        return;
    struct source_reader reader = {.source = &subject->source};
    struct token before = {0};
    bool major_was_tested = false;
    for (struct token token; (token = source_next(&reader)).kind != TOKEN_END; before = token) {
        major_was_tested &= !token_among(&token, "; {");
        if (!token_is(&token, "major") || !token_among(&before, ". ->"))
            continue;
        if (!major_was_tested && goes_by_minor_alone(reader))
            results_warn(results, RULE_CAPABILITY_TEST, token.place,
                         "this test of a compute capability treats a newer GPU with a lower minor "
                         "number, such as 9.0, as an older one. Compare major * 10 + minor");
        major_was_tested = true;
    }
}

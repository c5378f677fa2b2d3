/*
 * Old code overloads a shuffle for its own type, and calls the toolkit's for the parts. From sm_70
 * on there is no other than its own, so no error says that one is missing. Where a part converts to
 * the whole, as an int does to a double, it compiles and calls itself for ever.
 *
 * Takes:  double __shfl(double v, int lane) { ... __shfl(low, lane) ... }
 * Leaves: double __shfl(double v, int lane) { ... __shfl_sync(all, low, lane) ... }
 */
#include "wrapper/cuda/arch.h"
#include "wrapper/edit/repairs/repairs.h"

#include <string.h>

static bool calls(const struct tokens *tokens, size_t body, const char *name)
{
    for (size_t i = body + 1; i < tokens->count; i++)
        if (token_is(&tokens->at[i], name) && token_has_arguments(&tokens->at[i]) &&
            !token_is_member(&tokens->at[i]))
            return true;
    return false;
}

/* As warp.h has it. */
static const char *definition_of(const char *name)
{
    const char *lane = str_among(name, "__shfl_up __shfl_down") ? "unsigned" : "int";
    return str_format("template <class T> static __attribute__((device)) inline "
                      "__decltype(%s_sync(0u, *(T *)0, 0)) %s(T value, %s lane, int width = 32) "
                      "{ asm volatile(\"" PTX_MARK_PREFIX MARK_OLD_WARP_CALL " */\"); "
                      "return %s_sync(__activemask(), value, lane, width); } ",
                      name, name, lane, name);
}

static bool has_warp_header(const struct source *source)
{
    return strstr(text_string(source->text), "nvcc_safe_ballot") != NULL;
}

void repair_overloaded_shuffles(struct edit_subject *subject, struct results *results)
{
    if (subject->arch < ARCH_VOLTA || !source_contains(&subject->source, "__shfl") ||
        has_warp_header(&subject->source))
        return;
    struct words seen = {0};
    struct source_reader reader = {.source = &subject->source};
    struct tokens tokens = {0};
    for (size_t body; source_next_declaration(&reader, &tokens, &body);) {
        for (size_t i = 0; i < (body ? body : tokens.count); i++) {
            const struct token *token = &tokens.at[i];
            if (!token_among(token, "__shfl __shfl_up __shfl_down __shfl_xor"))
                continue;
            const char *name = slice_string(token->text);
            if (!words_add_once(&seen, name) || !body || !calls(&tokens, body, name))
                continue;
            results_replace(results, RULE_OVERLOADED_SHUFFLES, slice_start(tokens.at[0].text),
                            definition_of(name));
            results_change(results, RULE_OVERLOADED_SHUFFLES, token->place,
                           str_format("supplied the %s that the project's overload calls", name));
        }
    }
}

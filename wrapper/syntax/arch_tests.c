#include "wrapper/syntax/arch_tests.h"

#include "wrapper/syntax/conditionals.h"

#include <string.h>

#define MACRO "__CUDA_ARCH__"

static struct macro_state in_device_pass(void *arch, const struct token *name)
{
    if (token_is(name, MACRO))
        return (struct macro_state){SURELY, true, (uint64_t) * (const int *)arch * 10};
    return (struct macro_state){.defined = token_is(name, "__CUDACC__") ? SURELY : PERHAPS};
}

int ladder_taken(const struct ladder *ladder, int arch)
{
    const struct known_macros known = {in_device_pass, &arch};
    for (size_t i = 0; i < ladder->branches.count; i++) {
        const enum certainty holds = condition_holds(&ladder->branches.at[i].directive, known);
        if (holds != NEVER)
            return holds == SURELY ? (int)i : TAKES_UNKNOWN;
    }
    return TAKES_NONE;
}

/*
 * A number below 100 is no architecture.
 *
 * Takes:  #elif __CUDA_ARCH__ >= 300 && __CUDA_ARCH__ < 500
 * Leaves: #if __CUDA_ARCH__ > 0
 */
static void add_branch(struct ladder *ladder, const struct token *directive)
{
    LIST_PUSH(&ladder->branches, (struct branch){.directive = *directive});
    if (!slice_contains(directive->text, MACRO))
        return;
    struct lexer lexer = directive_operands(directive);
    bool below = false;
    bool above = false;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        uint64_t number = 0;
        if (slice_to_number(token.text, &number) && number >= 100 && number > ladder->highest)
            ladder->highest = number;
        below |= token_among(&token, "< <=");
        above |= token_is(&token, ">=");
        ladder->tests_equality |= token_is(&token, "==") || (below && above);
    }
}

static void extend_branch(struct ladder *ladder, const struct token *token,
                          enum directive_kind kind)
{
    struct branch *branch = &ladder->branches.at[ladder->branches.count - 1];
    branch->last_line = token->place.line;
    branch->has_code |= kind == DIRECTIVE_NONE || kind == DIRECTIVE_DEFINE;
    branch->provides |= token_is(token, "__device__") || kind == DIRECTIVE_ERROR;
}

struct ladders ladders_read(const struct text *text, const char *name, int arch)
{
    struct ladders ladders = {0};
    if (!strstr(text_string(text), MACRO))
        return ladders;
    struct ladders open = {0};
    struct conditionals conditionals = {.known = {in_device_pass, &arch}};
    struct lexer lexer = lexer_start(slice_of_text(text), (struct place){slice_of(name), 1});
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        const enum directive_kind kind = conditionals_follow(&conditionals, &token);
        if (open.count)
            extend_branch(&open.at[open.count - 1], &token, kind);
        if (kind == DIRECTIVE_IF)
            LIST_PUSH(&open, (struct ladder){0});
        if (!open.count)
            continue;
        struct ladder *inner = &open.at[open.count - 1];
        if (kind == DIRECTIVE_IF || kind == DIRECTIVE_ELSE)
            add_branch(inner, &token);
        if (kind != DIRECTIVE_ENDIF)
            continue;
        if (inner->highest && conditionals_certainty(&conditionals) != NEVER)
            LIST_PUSH(&ladders, *inner);
        open.count--;
    }
    return ladders;
}

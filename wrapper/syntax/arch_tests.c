#include "wrapper/syntax/arch_tests.h"

#include <string.h>

#define MACRO "__CUDA_ARCH__"

struct number {
    bool known;
    uint64_t value;
};

struct evaluation {
    struct lexer lexer;
    struct token token;
    int arch;
    int depth;
};

static void advance(struct evaluation *state)
{
    state->token = lexer_next(&state->lexer);
}

static bool accept(struct evaluation *state, const char *word)
{
    const bool found = token_is(&state->token, word);
    if (found)
        advance(state);
    return found;
}

static struct number evaluate(struct evaluation *state, size_t level);

static struct number operand(struct evaluation *state)
{
    struct number number = {0};
    if (accept(state, "!")) {
        number = evaluate(state, SIZE_MAX);
        number.value = !number.value;
    } else if (accept(state, "(")) {
        number = evaluate(state, 0);
        number.known &= accept(state, ")");
    } else if (accept(state, "defined")) {
        const bool bracketed = accept(state, "(");
        number = (struct number){token_among(&state->token, MACRO " __CUDACC__"), 1};
        advance(state);
        number.known &= !bracketed || accept(state, ")");
    } else {
        number = (struct number){token_is(&state->token, MACRO), (uint64_t)state->arch * 10};
        number.known |= slice_to_number(state->token.text, &number.value);
        advance(state);
    }
    return number;
}

static struct number combine(const struct token *sign, struct number a, struct number b)
{
    if (token_among(sign, "&& ||")) {
        const bool decisive = token_is(sign, "||");
        const bool decided =
            (a.known && !!a.value == decisive) || (b.known && !!b.value == decisive);
        return (struct number){decided || (a.known && b.known), decided == decisive};
    }
    if (token_is(sign, "/"))
        return (struct number){a.known && b.known && b.value, b.value ? a.value / b.value : 0};
    const char *holding = a.value < b.value   ? "< <= !="
                          : a.value > b.value ? "> >= !="
                                              : "== <= >=";
    return (struct number){a.known && b.known, token_among(sign, holding)};
}

static struct number evaluate(struct evaluation *state, size_t level)
{
    enum { DEEPEST = 200 };
    static const char *const levels[] = {"||", "&&", "== !=", "< <= > >=", "/"};
    if (state->depth > DEEPEST)
        return (struct number){0};
    state->depth++;
    struct number number = level < COUNT_OF(levels) ? evaluate(state, level + 1) : operand(state);
    while (level < COUNT_OF(levels) && token_among(&state->token, levels[level])) {
        const struct token sign = state->token;
        advance(state);
        number = combine(&sign, number, evaluate(state, level + 1));
    }
    state->depth--;
    return number;
}

static struct number condition_of(const struct token *directive, int arch)
{
    struct evaluation state = {.lexer = lexer_within(directive), .arch = arch};
    const struct token keyword = lexer_next(&state.lexer);
    advance(&state);
    if (token_is(&keyword, "else"))
        return (struct number){true, 1};
    if (!token_among(&keyword, "if elif"))
        return (struct number){token_among(&state.token, MACRO " __CUDACC__"),
                               token_among(&keyword, "ifdef elifdef")};
    const struct number number = evaluate(&state, 0);
    return state.token.kind == TOKEN_END ? number : (struct number){0};
}

int ladder_taken(const struct ladder *ladder, int arch)
{
    for (size_t i = 0; i < ladder->branches.count; i++) {
        const struct number holds = condition_of(&ladder->branches.at[i].directive, arch);
        if (!holds.known || holds.value)
            return holds.known ? (int)i : TAKES_UNKNOWN;
    }
    return TAKES_NONE;
}

/* An #if that has not ended yet. */
struct level {
    struct ladder ladder;
    bool reached; /* its #if */
    bool settled; /* an earlier branch is surely taken */
    bool live;    /* the branch at hand may be */
};

static void begin_branch(struct level *level, const struct token *directive, int arch)
{
    const struct number holds = condition_of(directive, arch);
    level->live = level->reached && !level->settled && (!holds.known || holds.value);
    level->settled |= holds.known && holds.value;
    LIST_PUSH(&level->ladder.branches, (struct branch){.directive = *directive});
    if (!slice_contains(directive->text, MACRO))
        return;
    struct lexer lexer = lexer_within(directive);
    bool below = false;
    bool above = false;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        uint64_t number = 0;
        if (slice_to_number(token.text, &number) && number >= 100 && number > level->ladder.highest)
            level->ladder.highest = number;
        below |= token_among(&token, "< <=");
        above |= token_is(&token, ">=");
        level->ladder.tests_equality |= token_is(&token, "==") || (below && above);
    }
}

struct ladders ladders_read(const struct text *text, const char *name, int arch)
{
    struct ladders ladders = {0};
    if (!strstr(text_string(text), MACRO))
        return ladders;
    struct LIST(struct level) levels = {0};
    struct lexer lexer =
        lexer_start((struct slice){text->data, text->size}, (struct place){slice_of(name), 1});
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        struct level *level = levels.count ? &levels.at[levels.count - 1] : NULL;
        struct lexer within = lexer_within(&token);
        const struct token keyword =
            token.kind == TOKEN_DIRECTIVE ? lexer_next(&within) : (struct token){0};
        if (level) {
            struct branch *branch = &level->ladder.branches.at[level->ladder.branches.count - 1];
            branch->last_line = token.place.line;
            branch->has_code |= token.kind != TOKEN_DIRECTIVE || token_is(&keyword, "define");
            branch->provides |= token_is(&token, "__device__") || token_is(&keyword, "error");
        }
        if (token_among(&keyword, "if ifdef ifndef")) {
            const struct level inner = {.reached = !level || level->live};
            LIST_PUSH(&levels, inner);
            begin_branch(&levels.at[levels.count - 1], &token, arch);
        } else if (level && token_among(&keyword, "elif else elifdef elifndef")) {
            begin_branch(level, &token, arch);
        } else if (level && token_is(&keyword, "endif")) {
            if (level->reached && level->ladder.highest)
                LIST_PUSH(&ladders, level->ladder);
            levels.count--;
        }
    }
    return ladders;
}

#include "wrapper/syntax/conditionals.h"

enum certainty certainty_lesser(enum certainty a, enum certainty b)
{
    return a < b ? a : b;
}

enum certainty certainty_greater(enum certainty a, enum certainty b)
{
    return a > b ? a : b;
}

static enum certainty opposite(enum certainty certainty)
{
    return (enum certainty)(SURELY - certainty);
}

struct number {
    bool known;
    uint64_t value;
};

static struct number number_of(enum certainty certainty)
{
    return (struct number){certainty != PERHAPS, certainty == SURELY};
}

static enum certainty certainty_of(struct number number)
{
    if (!number.known)
        return PERHAPS;
    return number.value ? SURELY : NEVER;
}

struct evaluation {
    struct known_macros known;
    struct lexer lexer;
    struct token token;
    int depth;
};

static struct token take(struct evaluation *state)
{
    const struct token token = state->token;
    state->token = lexer_next(&state->lexer);
    return token;
}

static bool accept(struct evaluation *state, const char *word)
{
    const bool found = token_is(&state->token, word);
    if (found)
        (void)take(state);
    return found;
}

static struct macro_state take_macro(struct evaluation *state)
{
    const struct token name = take(state);
    if (name.kind != TOKEN_NAME || !state->known.look_up)
        return (struct macro_state){.defined = PERHAPS};
    return state->known.look_up(state->known.context, &name);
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
        number = number_of(take_macro(state).defined);
        number.known &= !bracketed || accept(state, ")");
    } else if (state->token.kind == TOKEN_NUMBER) {
        number.known = slice_to_number(take(state).text, &number.value);
    } else {
        const struct macro_state macro = take_macro(state);
        number = (struct number){macro.has_value, macro.value};
    }
    return number;
}

static struct number combine(const struct token *sign, struct number a, struct number b)
{
    if (token_is(sign, "&&"))
        return number_of(certainty_lesser(certainty_of(a), certainty_of(b)));
    if (token_is(sign, "||"))
        return number_of(certainty_greater(certainty_of(a), certainty_of(b)));
    if (!a.known || !b.known)
        return (struct number){0};
    if (token_is(sign, "/"))
        return b.value ? (struct number){true, a.value / b.value} : (struct number){0};
    if (a.value == b.value)
        return (struct number){true, token_among(sign, "== <= >=")};
    return (struct number){true, token_among(sign, a.value < b.value ? "< <= !=" : "> >= !=")};
}

/*
 * Any other operator ends the evaluation early, which leaves the condition unknown.
 *
 * Takes:  #if FAST && __CUDA_ARCH__ / 100 == 3
 * Leaves: #if __CUDA_ARCH__ + 50 == 400
 */
static struct number evaluate(struct evaluation *state, size_t level)
{
    enum { DEEPEST = 200 };
    static const char *const levels[] = {"||", "&&", "== !=", "< <= > >=", "/"};
    if (state->depth > DEEPEST)
        return (struct number){0};
    state->depth++;
    struct number number = level < COUNT_OF(levels) ? evaluate(state, level + 1) : operand(state);
    while (level < COUNT_OF(levels) && token_among(&state->token, levels[level])) {
        const struct token sign = take(state);
        number = combine(&sign, number, evaluate(state, level + 1));
    }
    state->depth--;
    return number;
}

enum certainty condition_holds(const struct token *directive, struct known_macros known)
{
    struct evaluation state = {.known = known, .lexer = lexer_within(directive)};
    state.token = lexer_next(&state.lexer);
    const struct token keyword = take(&state);
    if (token_is(&keyword, "else"))
        return SURELY;
    if (token_among(&keyword, "ifdef elifdef"))
        return take_macro(&state).defined;
    if (token_among(&keyword, "ifndef elifndef"))
        return opposite(take_macro(&state).defined);
    const struct number number = evaluate(&state, 0);
    return state.token.kind == TOKEN_END ? certainty_of(number) : PERHAPS;
}

struct macro_state macro_value(const struct macro *macro, struct known_macros known)
{
    struct evaluation state = {.known = known, .lexer = macro->body};
    state.token = lexer_next(&state.lexer);
    const struct number number = evaluate(&state, 0);
    return (struct macro_state){PERHAPS, number.known && state.token.kind == TOKEN_END,
                                number.value};
}

enum certainty conditionals_certainty(const struct conditionals *conditionals)
{
    const size_t depth = conditionals->open.count;
    return depth ? conditionals->open.at[depth - 1].current : SURELY;
}

enum directive_kind conditionals_follow(struct conditionals *conditionals,
                                        const struct token *token)
{
    const enum directive_kind kind = directive_kind(token);
    if ((kind == DIRECTIVE_ELSE || kind == DIRECTIVE_ENDIF) && !conditionals->open.count)
        return DIRECTIVE_OTHER;
    if (kind == DIRECTIVE_IF) {
        const struct open_conditional inner = {.start = token->text.at,
                                               .reached = conditionals_certainty(conditionals)};
        LIST_PUSH(&conditionals->open, inner);
    }
    if (kind == DIRECTIVE_IF || kind == DIRECTIVE_ELSE) {
        struct open_conditional *inner = &conditionals->open.at[conditionals->open.count - 1];
        const enum certainty holds = condition_holds(token, conditionals->known);
        inner->current =
            certainty_lesser(inner->reached, certainty_lesser(holds, opposite(inner->taken)));
        inner->taken = certainty_greater(inner->taken, holds);
    }
    if (kind == DIRECTIVE_ENDIF) {
        const char *start = conditionals->open.at[--conditionals->open.count].start;
        conditionals->ended = slice_between(start, slice_end(token->text).at);
    }
    return kind;
}

#include "wrapper/syntax/objects.h"

static const char keywords[] =
    "return else do case throw delete new sizeof if while for switch and "
    "or not co_return co_yield co_await __extension__";

/* What the tokens so far make of the postfix expression that they end with. */
enum chain {
    CHAIN_NONE,
    CHAIN_NAME,      /* ends with a name */
    CHAIN_OPERAND,   /* ends with a call, a subscript or template arguments */
    CHAIN_CAST,      /* is one pair of parentheses, which may be a cast or a condition */
    CHAIN_CONTINUES, /* ends with . or -> or :: */
};

/* One pair of brackets. */
struct object_level {
    enum chain chain;
    const char *start;
    bool may_be_type; /* it may be a cast, and its first token is yet to come */
    /* For each < that may have opened template arguments, where its template's name starts. */
    struct LIST(const char *) templates;
};

static void read_name(struct object_level *level, const struct token *name)
{
    if (level->chain != CHAIN_CONTINUES) {
        level->chain = token_among(name, keywords) ? CHAIN_NONE : CHAIN_NAME;
        level->start = name->text.at;
    } else if (!token_is(name, "template")) {
        level->chain = CHAIN_NAME;
    }
}

static void open_bracket(struct objects *walk, struct object_level *level,
                         const struct token *bracket)
{
    const bool parenthesis = token_is(bracket, "(");
    if (token_is(bracket, "{")) {
        level->chain = CHAIN_NONE;
        level->templates.count = 0;
    } else if (level->chain == CHAIN_NONE || (level->chain == CHAIN_CAST && parenthesis)) {
        level->chain = parenthesis ? CHAIN_CAST : CHAIN_OPERAND;
        level->start = bracket->text.at;
    } else {
        level->chain = CHAIN_OPERAND;
    }
    const bool may_be_type =
        level->chain == CHAIN_CAST && !token_among(&walk->previous, "if while switch");
    LIST_PUSH(&walk->levels, (struct object_level){.may_be_type = may_be_type});
}

static void read_operator(struct object_level *level, const struct token *token)
{
    const enum chain before = level->chain;
    level->chain = CHAIN_NONE;
    if (token_is(token, "::")) {
        level->chain = CHAIN_CONTINUES;
        if (before != CHAIN_NAME && before != CHAIN_OPERAND)
            level->start = token->text.at;
    } else if (token_is(token, "<") && before == CHAIN_NAME) {
        LIST_PUSH(&level->templates, level->start);
    } else if (token_is(token, ">") && level->templates.count > 0) {
        level->start = level->templates.at[--level->templates.count];
        level->chain = CHAIN_OPERAND;
    } else if (!token_among(token, ", * &") && token->kind != TOKEN_NUMBER) {
        /* Nothing else is usual in template arguments, so any < so far was a comparison. */
        level->templates.count = 0;
        if (before != CHAIN_NONE && token_among(token, ". ->"))
            level->chain = CHAIN_CONTINUES;
        else if (before != CHAIN_NONE && before != CHAIN_CAST && token_among(token, "++ --"))
            level->chain = CHAIN_OPERAND;
    }
}

void objects_follow(struct objects *walk, const struct token *token)
{
    if (!walk->levels.count)
        LIST_PUSH(&walk->levels, (struct object_level){0});
    struct object_level *level = &walk->levels.at[walk->levels.count - 1];
    /* No type starts with a star, so (*f)(x) is a call. */
    if (level->may_be_type && token_is(token, "*"))
        level[-1].chain = CHAIN_OPERAND;
    level->may_be_type = false;
    if (token->kind == TOKEN_NAME)
        read_name(level, token);
    else if (token_nesting(token) > 0)
        open_bracket(walk, level, token);
    else if (token_nesting(token) < 0 && walk->levels.count > 1)
        walk->levels.count--;
    else
        read_operator(level, token);
    walk->previous = *token;
}

const char *objects_continued(const struct objects *walk)
{
    const struct object_level *level =
        walk->levels.count ? &walk->levels.at[walk->levels.count - 1] : NULL;
    return level && level->chain == CHAIN_CONTINUES ? level->start : NULL;
}

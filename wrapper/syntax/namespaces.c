#include "wrapper/syntax/namespaces.h"

struct namespaces namespaces_start(void)
{
    struct namespaces walk = {0};
    LIST_PUSH(&walk.levels, (struct bracket_level){.is_outermost = true});
    return walk;
}

const struct bracket_level *namespaces_level(const struct namespaces *walk)
{
    return &walk->levels.at[walk->levels.count - 1];
}

static void end_statement(struct bracket_level *level)
{
    level->first = (struct token){0};
    level->last_name = (struct slice){0};
    level->opens_namespace = level->opens_enum = level->opens_template = level->has_expression =
        false;
}

/* The members of an inline or unnamed namespace are those of the one around it. */
static struct slice space_opened(struct namespaces *walk, const struct bracket_level *outer)
{
    if (!outer->last_name.size)
        return outer->space;
    const char *name = slice_string(outer->last_name);
    if (token_is(&outer->first, "inline"))
        (void)words_add_once(&walk->inline_names, name);
    return outer->space.size && words_contain(&walk->inline_names, name) ? outer->space
                                                                         : outer->last_name;
}

static void open_level(struct namespaces *walk, struct bracket_level *outer,
                       const struct token *bracket)
{
    struct bracket_level inner = {.opener = *bracket, .before = walk->previous};
    if (token_is(bracket, "{")) {
        const bool linkage = walk->previous.kind == TOKEN_LITERAL;
        inner.is_outermost = outer->is_outermost && (outer->opens_namespace || linkage);
        if (outer->opens_namespace)
            inner.space = space_opened(walk, outer);
        else if (linkage || outer->opens_enum || token_is(&walk->previous, "union"))
            inner.space = outer->space;
    } else {
        inner.has_expression = outer->has_expression || !outer->is_outermost;
    }
    LIST_PUSH(&walk->levels, inner);
}

static void close_level(struct namespaces *walk, const struct token *bracket)
{
    walk->before_closed = namespaces_level(walk)->before;
    walk->levels.count--;
    if (token_is(bracket, "}"))
        end_statement(&walk->levels.at[walk->levels.count - 1]);
}

static void read_name(struct namespaces *walk, struct bracket_level *level,
                      const struct token *name)
{
    if (token_is(name, "namespace")) {
        level->opens_namespace = true;
        level->last_name = (struct slice){0};
    } else if (!token_is(name, "__attribute__")) {
        level->last_name = name->text;
    }
    level->opens_enum |= token_is(name, "enum");
    level->opens_template |= token_is(name, "template");
    level->has_expression |= token_is(name, "return");
    walk->generic |=
        token_is(name, "template") || (token_is(name, "auto") && token_is(&level->opener, "("));
}

bool namespaces_is_generic(const struct namespaces *walk, const struct token *next)
{
    /* After a brace, a constructor's initialisers or a handler may go on with the same template. */
    const bool ended =
        token_is(&walk->previous, ";") ||
        (token_is(&walk->previous, "}") && next->kind == TOKEN_NAME && !token_is(next, "catch"));
    return walk->generic && !(ended && namespaces_level(walk)->is_outermost);
}

static bool assigns_or_compares(const struct token *token)
{
    return token->kind == TOKEN_SIGN && token->text.size <= 2 &&
           slice_end(token->text).at[-1] == '=';
}

void namespaces_follow(struct namespaces *walk, const struct token *token)
{
    struct bracket_level *level = &walk->levels.at[walk->levels.count - 1];
    walk->generic = namespaces_is_generic(walk, token);
    if (level->first.kind == TOKEN_END)
        level->first = *token;

    if (token->kind == TOKEN_NAME)
        read_name(walk, level, token);
    else if (token_nesting(token) > 0)
        open_level(walk, level, token);
    else if (token_nesting(token) < 0 && walk->levels.count > 1)
        close_level(walk, token);
    else if (token_is(token, ";"))
        end_statement(level);
    else if (!level->opens_template && assigns_or_compares(token))
        level->has_expression = true;
    walk->previous = *token;
}

/*
 * Takes:  if (ready) cudaThreadExit();
 * Leaves: cudaError_t *cudaThreadExit();
 */
bool namespaces_expect_call(const struct namespaces *walk)
{
    const struct bracket_level *level = namespaces_level(walk);
    const struct token *before = &walk->previous;
    if (before->kind != TOKEN_SIGN)
        return token_among(before, "return else do");
    if (token_among(before, ". -> :: ~"))
        return false;
    if (token_is(before, ",") && !token_among(&level->opener, "( ["))
        return false;
    if (level->has_expression)
        return true;
    if (token_is(before, ")"))
        return !level->is_outermost && (walk->before_closed.kind == TOKEN_SIGN ||
                                        token_among(&walk->before_closed, "if for while"));
    return !level->is_outermost && !token_among(before, "* & && > , ]");
}

#include "wrapper/port/outline.h"

#include <string.h>

bool token_assigns(const struct token *token)
{
    return token_among(token, "= += -= *= /= %= &= |= ^= <<= >>= ++ --");
}

size_t tokens_opening(const struct tokens *tokens, size_t close)
{
    ptrdiff_t depth = 0;
    while ((depth += token_nesting(&tokens->at[close])) < 0 && close)
        close--;
    return close;
}

static struct tokens with_margins(const struct tokens *tokens)
{
    const size_t room = tokens->count + 2 * (size_t)OUTLINE_MARGIN;
    struct token *all = mem_alloc(room * sizeof *all);
    for (size_t i = 0; i < room; i++)
        all[i] = i >= OUTLINE_MARGIN && i - OUTLINE_MARGIN < tokens->count
                     ? tokens->at[i - OUTLINE_MARGIN]
                     : (struct token){.kind = TOKEN_END, .text = slice_of(";")};
    return (struct tokens){all + OUTLINE_MARGIN, tokens->count, 0};
}

static struct directive read_directive(const struct token *token, struct tokens *scratch)
{
    struct lexer lexer = lexer_within(token);
    scratch->count = 0;
    for (struct token inner; (inner = lexer_next(&lexer)).kind != TOKEN_END;)
        LIST_PUSH(scratch, inner);
    struct directive directive = {.text = token->text, .tokens = with_margins(scratch)};
    const struct token *at = directive.tokens.at;
    if (token_is(at, "include") && (*at[1].text.at == '"' || *at[1].text.at == '<')) {
        const size_t size = strcspn(at[1].text.at + 1, "\">\n");
        if (at[1].text.at[size + 1] == (*at[1].text.at == '<' ? '>' : '"'))
            directive.header = (struct slice){at[1].text.at, size + 2};
    }
    return directive;
}

static void read_tokens(struct outline *outline, const struct text *text)
{
    struct lexer lexer =
        lexer_start((struct slice){text_string(text), text->size}, (struct place){.line = 1});
    struct tokens code = {0};
    struct tokens scratch = {0};
    struct LIST(const char *) open = {0};
    ptrdiff_t braces = 0;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_DIRECTIVE) {
            braces += token_nesting(&token);
            LIST_PUSH(&code, token);
            continue;
        }
        struct directive directive = read_directive(&token, &scratch);
        if (token_is(directive.tokens.at, "endif") && open.count)
            LIST_PUSH(&outline->conditionals,
                      slice_between(open.at[--open.count], slice_end(token.text).at));
        directive.next_code = code.count;
        directive.conditions = open.count;
        directive.in_braces = braces != 0;
        if (token_among(directive.tokens.at, "if ifdef ifndef"))
            LIST_PUSH(&open, token.text.at);
        LIST_PUSH(&outline->directives, directive);
    }
    outline->code = with_margins(&code);
}

/* Returns how many directives open it. */
static size_t discount_guard(struct outline *outline)
{
    struct directive *all = outline->directives.at;
    const size_t count = outline->directives.count;
    const size_t first = count && token_is(&all->tokens.at[1], "once");
    if (count < first + 3 || !outline->conditionals.count)
        return first;
    const struct directive *test = &all[first];
    if (!token_is(test->tokens.at, "ifndef") || !token_is(test[1].tokens.at, "define") ||
        !slice_equal(test->tokens.at[1].text, test[1].tokens.at[1].text) || test[1].next_code ||
        outline->conditionals.at[outline->conditionals.count - 1].at != test->text.at ||
        all[count - 1].next_code != outline->code.count || all[count - 1].conditions ||
        !token_is(all[count - 1].tokens.at, "endif"))
        return first;
    for (size_t i = first + 1; i < count; i++)
        if (token_among(all[i].tokens.at, "else elif") && all[i].conditions == 1)
            return first;
    for (size_t i = first + 1; i < count; i++)
        all[i].conditions -= all[i].conditions > 0;
    return first + 2;
}

/* After the last blank line among the comments before the code, or else as late as can be. */
static const char *above_comment(const char *line, const char *code)
{
    const char *after_blank = NULL;
    for (const char *at = line; at < code; at++) {
        const char *close = str_starts(at, "/*") ? strstr(at + 2, "*/") : NULL;
        if (close) {
            at = close + 1;
        } else if (*at == '\n' && at[-(at > line)] != '\\') {
            after_blank = line + strspn(line, " \t\r") == at ? at + 1 : after_blank;
            line = at + 1;
        } else if (str_starts(at, "//")) {
            at += strcspn(at, "\n") - 1;
        }
    }
    return after_blank ? after_blank : line;
}

/* Macros that come before the first header may be meant for it, so they stay in front. */
static const char *find_top(struct outline *outline, const struct text *text)
{
    const char *first = text_string(text);
    const size_t skipped = discount_guard(outline);
    const char *fallback = skipped
                               ? line_after(slice_end(outline->directives.at[skipped - 1].text).at)
                               : line_start(first, first);
    const char *top = NULL;
    for (size_t i = skipped; i < outline->directives.count; i++) {
        const struct directive *directive = &outline->directives.at[i];
        if (directive->next_code)
            break;
        if (!top ||
            (!directive->conditions && !token_among(directive->tokens.at, "endif define undef")))
            top = directive->text.at;
        if (directive->header.size)
            return line_starts_with(first, top) ? line_start(first, top) : fallback;
    }
    if (top)
        return line_starts_with(first, top) ? line_start(first, top) : fallback;
    return outline->code.count ? above_comment(fallback, outline->code.at->text.at) : fallback;
}

/* The index of the name of the function that this brace opens, or `open`. */
static size_t find_name(const struct tokens *code, size_t start, size_t open)
{
    const struct token *at = code->at;
    if (!token_among(&at[open] - 1, ") const volatile noexcept override final"))
        return open;
    for (size_t i = start; i < open; i++) {
        if (token_is(&at[i], "operator"))
            return i;
        if (!token_is(&at[i], "("))
            continue;
        if (i > start && at[i - 1].kind == TOKEN_NAME &&
            !token_among(&at[i - 1],
                         "__launch_bounds__ __attribute__ __declspec __align__ decltype"))
            return i - 1;
        i = tokens_closing(code, i);
    }
    return open;
}

static void find_functions(struct outline *outline)
{
    const struct tokens *code = &outline->code;
    for (size_t i = 0, start = 0; i < code->count; i++) {
        const size_t name = token_is(&code->at[i], "{") ? find_name(code, start, i) : i;
        if (name != i) {
            struct definition function = {start, name, i, tokens_closing(code, i), false};
            for (size_t k = start; k < name; k++)
                function.is_kernel |= token_is(&code->at[k], "__global__");
            if (function.close < code->count)
                LIST_PUSH(&outline->functions, function);
            i = function.close;
        }
        if (token_among(&code->at[i], "; { }") ||
            (token_is(&code->at[i], ":") &&
             token_among(&code->at[i] - 1, "public private protected")))
            start = i + 1;
    }
}

struct outline outline_read(const struct text *text)
{
    struct outline outline = {0};
    read_tokens(&outline, text);
    outline.top = find_top(&outline, text);
    find_functions(&outline);
    return outline;
}

const struct definition *outline_function_at(const struct outline *outline, size_t index)
{
    size_t low = 0;
    for (size_t high = outline->functions.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (outline->functions.at[middle].close < index)
            low = middle + 1;
        else
            high = middle;
    }
    return low < outline->functions.count && outline->functions.at[low].start <= index
               ? &outline->functions.at[low]
               : NULL;
}

size_t outline_first_from_line(const struct outline *outline, unsigned line)
{
    size_t low = 0;
    for (size_t high = outline->code.count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (outline->code.at[middle].place.line < line)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t outline_statement_start(const struct outline *outline, size_t index)
{
    const struct token *at = outline->code.at;
    while (index && !token_among(&at[index - 1], "; { }"))
        index = token_among(&at[index - 1], ") ]") ? tokens_opening(&outline->code, index - 1)
                                                   : index - 1;
    return index;
}

size_t outline_statement_end(const struct outline *outline, size_t index)
{
    const struct tokens *code = &outline->code;
    for (; index < code->count; index++) {
        if (token_is(&code->at[index], ";") || token_nesting(&code->at[index]) < 0)
            return index;
        if (token_nesting(&code->at[index]) > 0)
            index = tokens_closing(code, index);
    }
    return code->count;
}

#include "wrapper/port/lanes.h"

#include <string.h>

enum { DEEPEST_CALL = 8, DEEPEST_STATEMENT = 100, MOST_ROUNDS = 50, MOST_CALLERS = 2000 };

#define INTEGER_TYPES                                                                              \
    "int unsigned long short char bool size_t uint int32_t uint32_t int64_t uint64_t"
#define SAME_FOR_ALL                                                                               \
    "blockIdx blockDim gridDim warpSize sizeof const true false min max " INTEGER_TYPES

enum standing { UNKNOWN, UNIFORM, VARYING };

struct survey {
    struct project *project;
    const struct outline *outline;
    const struct definition *function;
    struct map names;
    struct LIST(enum standing) standings;
    bool *divergent; /* by a token's index from the function's start */
};

static enum standing *standing_of(struct survey *survey, const struct token *name)
{
    const size_t number = map_number(&survey->names, 0, slice_string(name->text));
    if (number == survey->standings.count)
        LIST_PUSH(&survey->standings, UNKNOWN);
    return &survey->standings.at[number];
}

static bool varies(struct survey *survey, const struct token *from, const struct token *to);

/* The tokens of each #define, from that word on. */
struct macros LIST(struct tokens);

static struct macros macros_named(const struct project *project, const struct token *name)
{
    struct macros macros = {0};
    LIST_EACH (struct document *const, document, &project->documents) {
        if (!(*document)->outline)
            continue;
        LIST_EACH (const struct directive, directive, &(*document)->outline->directives) {
            const struct token *at = directive->tokens.at;
            if (token_is(at, "define") && slice_equal(at[1].text, name->text))
                LIST_PUSH(&macros, directive->tokens);
        }
    }
    return macros;
}

/* A name in capitals is a constant, unless some definition of it says otherwise. */
static bool is_constant(struct survey *survey, const struct token *name)
{
    bool capitals = true;
    for (size_t i = 0; i < name->text.size; i++)
        capitals &= name->text.at[i] < 'a';
    const struct macros macros = macros_named(survey->project, name);
    LIST_EACH (const struct tokens, macro, &macros)
        if (varies(survey, macro->at + 2, macro->at + macro->count))
            return false;
    return macros.count || capitals;
}

static bool varies(struct survey *survey, const struct token *from, const struct token *to)
{
    for (const struct token *token = from; token < to; token++) {
        const bool follows_value = token[-1].kind == TOKEN_NAME || token[-1].kind == TOKEN_NUMBER ||
                                   token_is(&token[-1], ")");
        if (token_among(token, "[ ->") || (token_is(token, "*") && !follows_value))
            return true;
        if (token->kind != TOKEN_NAME || token_is(&token[-1], ".") ||
            token_among(token, SAME_FOR_ALL))
            continue;
        if (token_is(&token[1], "("))
            return true;
        if (*standing_of(survey, token) == UNKNOWN) {
            *standing_of(survey, token) = VARYING;
            const bool constant = is_constant(survey, token);
            *standing_of(survey, token) = constant ? UNIFORM : VARYING;
        }
        if (*standing_of(survey, token) == VARYING)
            return true;
    }
    return false;
}

static bool *divergent_at(const struct survey *survey, size_t index)
{
    return &survey->divergent[index - survey->function->start];
}

static void mark_range(const struct survey *survey, size_t from, size_t to)
{
    for (; from < to && from <= survey->function->close; from++)
        *divergent_at(survey, from) = true;
}

/* Braces in it are a lambda's or a macro's, and nothing is known of when they run. */
static void mark_expression(struct survey *survey, size_t from, size_t to)
{
    const struct token *at = survey->outline->code.at;
    for (size_t i = from; i < to; i++) {
        if (token_is(&at[i], "{") ||
            (token_is(&at[i], ")") && at[i + 1].kind == TOKEN_NAME &&
             token_is(&at[from + 1], "(") &&
             tokens_closing(&survey->outline->code, from + 1) == i) ||
            (token_among(&at[i], "? && ||") && varies(survey, &at[from], &at[i]))) {
            mark_range(survey, i, to);
            return;
        }
    }
}

static bool is_left_early(const struct survey *survey, size_t from, size_t to)
{
    for (size_t i = from; i < to && i < survey->function->close; i++)
        if (*divergent_at(survey, i) &&
            token_among(&survey->outline->code.at[i],
                        survey->function->is_kernel ? "break continue" : "break continue return"))
            return true;
    return false;
}

static bool is_steering_macro(const struct project *project, const struct token *name, int depth)
{
    enum { DEEPEST_MACRO = 3 };
    const struct macros macros = macros_named(project, name);
    LIST_EACH (const struct tokens, macro, &macros) {
        const struct token *at = macro->at;
        for (size_t i = 2; i < macro->count; i++)
            if (token_among(&at[i], "if else for switch break continue return goto") ||
                (token_is(&at[i], "while") && !token_is(&at[i + 2], "0")))
                return true;
        if (depth < DEEPEST_MACRO && is_steering_macro(project, &at[2], depth + 1))
            return true;
    }
    return false;
}

static size_t mark_statement(struct survey *survey, size_t start, int depth);

static size_t mark_control(struct survey *survey, size_t start, int depth)
{
    const struct tokens *code = &survey->outline->code;
    const bool is_do = token_is(&code->at[start], "do");
    const size_t test = (is_do ? mark_statement(survey, start + 1, depth) : start) + 1;
    const size_t close = tokens_closing(code, test);
    if (close >= survey->function->close) {
        mark_range(survey, start, close);
        return survey->function->close;
    }
    mark_expression(survey, test, close);
    size_t end = mark_statement(survey, close + 1, depth);
    const bool is_if = token_is(&code->at[start], "if");
    if (is_if && token_is(&code->at[end], "else"))
        end = mark_statement(survey, end + 1, depth);
    if (varies(survey, &code->at[test], &code->at[close]) ||
        (!is_if && is_left_early(survey, start, end)))
        mark_range(survey, is_if ? close : start, end);
    return end;
}

/* Returns the index after it. */
static size_t mark_statement(struct survey *survey, size_t start, int depth)
{
    const struct token *at = survey->outline->code.at;
    const size_t last = survey->function->close;
    if (start >= last || depth > DEEPEST_STATEMENT) {
        mark_range(survey, start, last);
        return last;
    }
    if (token_among(&at[start], "if for while switch do"))
        return mark_control(survey, start, depth + 1);
    if (token_is(&at[start], "{")) {
        size_t next = start + 1;
        while (next < last && !token_is(&at[next], "}"))
            next = mark_statement(survey, next, depth + 1);
        return next < last ? next + 1 : last;
    }
    const size_t end = tokens_statement_end(&survey->outline->code, start);
    mark_expression(survey, start, end);
    if (is_steering_macro(survey->project, &at[start], 0))
        mark_range(survey, start, last);
    for (size_t i = start; i < end; i++)
        if (token_among(&at[i], "if for while do else"))
            mark_range(survey, i, last);
    return end < last && (end == start || token_is(&at[end], ";")) ? end + 1
           : end < last                                            ? end
                                                                   : last;
}

static bool is_lent(const struct tokens *code, size_t index, size_t first)
{
    const struct token *name = &code->at[index];
    if (token_is(&name[-1], "&") && name[-2].kind == TOKEN_SIGN && !token_among(&name[-2], ") ]"))
        return true;
    if (token_is(&name[-1], "=") && token_is(&name[-3], "&"))
        return true;
    if (!token_among(&name[-1], "( ,") || !token_among(&name[1], ", )"))
        return false;
    while (index > first && !token_is(&code->at[--index], "("))
        index = token_is(&code->at[index], ")") ? tokens_opening(code, index) : index;
    const struct token *callee = &code->at[index] - 1;
    /* An output of inline assembly, as in "=r"(lane). */
    if (callee->kind == TOKEN_LITERAL)
        return slice_contains(callee->text, "=") || slice_contains(callee->text, "+");
    return token_is(callee, ">") ||
           (callee->kind == TOKEN_NAME && !slice_starts(callee->text, "__") &&
            !token_among(callee, "if while switch printf " SAME_FOR_ALL));
}

/* The counter of a loop that is divergent as a whole says nothing of another with its name. */
static bool counts_divergent_loop(const struct survey *survey, size_t index)
{
    const struct token *at = survey->outline->code.at;
    size_t open = index;
    while (open > survey->function->open && !token_among(&at[open], "( ) { }"))
        open--;
    return token_is(&at[open], "(") && token_is(&at[open - 1], "for") &&
           *divergent_at(survey, open - 1) && token_among(&at[open + 1], INTEGER_TYPES) &&
           slice_equal(at[open + 2].text, at[index].text);
}

/* Returns whether it found a name that varies and was taken not to. */
static bool spread(struct survey *survey)
{
    const struct tokens *code = &survey->outline->code;
    bool found = false;
    for (size_t i = survey->function->open; i < survey->function->close; i++) {
        const struct token *name = &code->at[i];
        if (name->kind != TOKEN_NAME || *standing_of(survey, name) != UNIFORM ||
            counts_divergent_loop(survey, i))
            continue;
        const size_t sign = token_is(&name[1], ".") ? i + 3 : i + 1;
        const bool is_set = token_assigns(&code->at[sign]) || token_among(&name[-1], "++ --");
        if (is_lent(code, i, survey->function->open) ||
            (is_set && (*divergent_at(survey, i) ||
                        varies(survey, &code->at[sign],
                               &code->at[tokens_statement_end(&survey->outline->code, i)])))) {
            *standing_of(survey, name) = VARYING;
            found = true;
        }
    }
    return found;
}

/* Integers start as uniform, and so do a template's and a kernel's parameters. */
static void read_declarations(struct survey *survey)
{
    const struct definition *function = survey->function;
    for (size_t i = function->start + 1; i < function->close; i++) {
        const struct token *name = &survey->outline->code.at[i];
        const bool is_declared =
            name->kind == TOKEN_NAME && token_among(&name[1], "= , ; ) > [ ( {") &&
            ((name[-1].kind == TOKEN_NAME && !token_among(&name[-1], "return else do")) ||
             (i < function->open && token_among(&name[-1], "* &")));
        if (!is_declared || token_among(name, INTEGER_TYPES))
            continue;
        const bool uniform = i < function->open ? i < function->name || function->is_kernel
                                                : token_among(&name[-1], INTEGER_TYPES) &&
                                                      token_among(&name[1], "= ;");
        enum standing *standing = standing_of(survey, name);
        *standing = uniform && *standing != VARYING ? UNIFORM : VARYING;
    }
}

static bool reach_within(struct project *project, const struct outline *outline,
                         const struct definition *function, size_t index)
{
    const struct mem_mark mark = mem_mark();
    struct survey survey = {project, outline, function,
                            .divergent = mem_alloc(function->close - function->start + 1)};
    read_declarations(&survey);
    int rounds = 0;
    do {
        (void)mark_statement(&survey, function->open, 0);
        for (size_t i = function->open; i < function->close; i++) {
            const struct token *token = &outline->code.at[i];
            if (token_is(token, "goto"))
                mark_range(&survey, function->open, function->close);
            else if (token_is(token, "return") && !function->is_kernel && *divergent_at(&survey, i))
                mark_range(&survey, i, function->close);
        }
    } while (spread(&survey) && ++rounds < MOST_ROUNDS);
    const bool reached = rounds < MOST_ROUNDS && !*divergent_at(&survey, index);
    mem_release(mark);
    return reached;
}

struct search {
    struct project *project;
    int callers_left;
};

static bool reach(struct search *search, const struct outline *outline, size_t index, int depth);

static bool macros_mention(const struct outline *outline, struct slice name)
{
    LIST_EACH (const struct directive, directive, &outline->directives)
        LIST_EACH (const struct token, token, &directive->tokens)
            if (!directive->header.size && slice_equal(token->text, name))
                return true;
    return false;
}

static bool reach_calls(struct search *search, const struct token *name, int depth)
{
    bool called = false;
    LIST_EACH (struct document *const, document, &search->project->documents) {
        const struct outline *outline = (*document)->outline;
        if (outline && macros_mention(outline, name->text))
            return false;
        for (size_t i = 0; outline && i < outline->code.count; i++) {
            const struct token *token = &outline->code.at[i];
            const struct definition *caller =
                slice_equal(token->text, name->text) ? outline_function_at(outline, i) : NULL;
            if (!caller || i == caller->name)
                continue;
            if (!token_among(&token[1], "( <") || !reach(search, outline, i, depth))
                return false;
            called = true;
        }
    }
    return called;
}

static bool reach(struct search *search, const struct outline *outline, size_t index, int depth)
{
    const struct definition *function = outline_function_at(outline, index);
    if (!function || index < function->open || depth > DEEPEST_CALL || --search->callers_left < 0 ||
        !reach_within(search->project, outline, function, index))
        return false;
    const struct token *name = &outline->code.at[function->name];
    return function->is_kernel ||
           (!token_is(name, "operator") && reach_calls(search, name, depth + 1));
}

bool lanes_all_reach(struct project *project, struct document *document, size_t index)
{
    return reach(&(struct search){project, MOST_CALLERS}, document_outline(document), index, 0);
}

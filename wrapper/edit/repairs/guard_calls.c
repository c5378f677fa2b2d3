/*
 * Hands the guard each status of the runtime or the driver that the code throws away.
 *
 * Takes:  if (!ready) cudaMalloc(&p, bytes);
 * Leaves: if (cudaMalloc(&p, bytes)) return 1;
 */
#include "wrapper/edit/repairs/guard.h"

#include "wrapper/base/path.h"

#include <string.h>

enum api { API_NONE, API_RUNTIME, API_DRIVER };

/* The functions that return a status, by name. */
struct functions {
    struct map names;
    struct LIST(enum api) apis;
};

static enum api *api_of(struct functions *functions, const struct token *name)
{
    const size_t number = map_number(&functions->names, 0, slice_string(name->text));
    if (number == functions->apis.count)
        LIST_PUSH(&functions->apis, API_NONE);
    return &functions->apis.at[number];
}

static bool may_be_of_cuda(const struct token *token)
{
    return token->kind == TOKEN_NAME && slice_starts(token->text, "cu");
}

static struct token next_code(struct lexer *lexer)
{
    struct token token = lexer_next(lexer);
    while (token.kind == TOKEN_DIRECTIVE)
        token = lexer_next(lexer);
    return token;
}

static void add_declared(struct functions *functions, const struct text *text, const char *type,
                         enum api api)
{
    const char *end = text_string(text) + text->size;
    for (const char *at = text_string(text); (at = strstr(at, type)); at += strlen(type)) {
        struct lexer lexer = lexer_start(slice_between(at, end), (struct place){0});
        const struct token result = next_code(&lexer);
        const struct token name = next_code(&lexer);
        const struct token open = next_code(&lexer);
        if (token_is(&result, type) && may_be_of_cuda(&name) && token_is(&open, "("))
            *api_of(functions, &name) = api;
    }
}

/* The first token of the name at that index: `::` may come before it. */
static size_t name_start(const struct tokens *tokens, size_t index)
{
    return index - (index && token_is(&tokens->at[index - 1], "::"));
}

/* As in `void cudaFree(Buffer &)` or `pool.cudaFree(p)`: the project has a function of that name.
 */
static bool is_namesake(const struct tokens *tokens, size_t index)
{
    const size_t start = name_start(tokens, index);
    const struct token *before = start ? &tokens->at[start - 1] : NULL;
    if (!before || token_among(before, "return else do"))
        return false;
    return before->kind == TOKEN_NAME || token_among(before, ". -> * & >");
}

/* The index of the parenthesis that the one at `close` closes, or 0. */
static size_t opening(const struct tokens *tokens, size_t close)
{
    for (ptrdiff_t depth = 0; close; close--)
        if ((depth -= token_nesting(&tokens->at[close])) <= 0)
            break;
    return close;
}

static bool ends_label(const struct tokens *tokens, size_t colon)
{
    while (colon-- && !token_among(&tokens->at[colon], "; { }")) {
        if (token_is(&tokens->at[colon], "case"))
            return true;
        if (token_among(&tokens->at[colon], "? ( )"))
            return false;
    }
    return true;
}

/* Whether that semicolon is the first in the head of a `for`. */
static bool is_in_loop_head(const struct tokens *tokens, size_t semicolon)
{
    for (size_t i = semicolon; i-- > 0 && !token_among(&tokens->at[i], "; { }");) {
        if (token_is(&tokens->at[i], "("))
            return true;
        if (token_is(&tokens->at[i], ")"))
            i = opening(tokens, i);
    }
    return false;
}

static bool starts_statement(const struct tokens *tokens, size_t index)
{
    const struct token *before = index ? &tokens->at[index - 1] : NULL;
    if (!before || token_among(before, "{ } else do"))
        return before != NULL;
    if (token_is(before, ";"))
        return !is_in_loop_head(tokens, index - 1);
    if (token_is(before, ":"))
        return ends_label(tokens, index - 1);
    const size_t open = token_is(before, ")") ? opening(tokens, index - 1) : 0;
    if (!open)
        return false;
    if (open + 3 == index && token_is(&tokens->at[open + 1], "void"))
        return starts_statement(tokens, open);
    return token_among(&tokens->at[open - 1], "if while for switch constexpr");
}

static bool is_at(const struct tokens *tokens, size_t index, const char *word)
{
    return index < tokens->count && token_is(&tokens->at[index], word);
}

/* A program sees the failure too if its next statement asks for the last error. */
static bool asks_for_error(const struct tokens *tokens, size_t index)
{
    enum { REACH = 64 };
    for (size_t i = index; i < tokens->count && i < index + REACH; i++) {
        if (token_among(&tokens->at[i], "cudaGetLastError cudaPeekAtLastError"))
            return true;
        if (token_among(&tokens->at[i], "; }"))
            break;
    }
    return false;
}

static bool is_thrown_away(const struct tokens *tokens, size_t first, size_t last)
{
    while (first && is_at(tokens, first - 1, "(") && is_at(tokens, last + 1, ")")) {
        first--;
        last++;
    }
    /* The last statement of gcc's ({ ... }) is its value. */
    const bool is_value = is_at(tokens, last + 2, "}") && is_at(tokens, last + 3, ")") &&
                          is_at(tokens, opening(tokens, last + 3) + 1, "{");
    return is_at(tokens, last + 1, ";") && !is_value && starts_statement(tokens, first) &&
           !asks_for_error(tokens, last + 2);
}

/* Programs call these to clear the error, or read the answer from the count. */
static bool is_meant_to_be_ignored(const struct tokens *tokens, size_t index)
{
    /* cudafe++ writes this into the template that each kernel's stub specialises. */
    if (is_at(tokens, index, "cudaLaunchKernel"))
        return is_at(tokens, index + 2, "0");
    return token_among(&tokens->at[index],
                       "cudaGetLastError cudaPeekAtLastError cudaGetDeviceCount");
}

/* After the line markers that name the main file and its folder, which must come first. */
static void paste_at_top(const struct text *text, const char *pasted, struct results *results)
{
    const struct slice all = {text_string(text), text->size};
    struct lexer lexer = lexer_start(all, (struct place){0});
    const struct token first = lexer_next(&lexer);
    const struct token second = lexer_next(&lexer);
    const bool names_folder = second.kind == TOKEN_DIRECTIVE && slice_contains(second.text, "//\"");
    const bool marked = first.kind == TOKEN_DIRECTIVE;
    const struct slice place = marked ? slice_end((names_folder ? second : first).text) : all;
    results_replace(results, RULE_GUARD, slice_start(place),
                    str_format(GUARD_LINE_MARKER "%s%s", pasted,
                               marked ? slice_string(first.text) : "# 1 \"<unit>\"\n"));
}

/* Returns whether any call is of the runtime. */
static bool wrap_calls(const struct tokens *tokens, struct functions *functions,
                       struct results *results)
{
    bool calls_runtime = false;
    for (size_t i = 0; i < tokens->count; i++) {
        const struct token *name = &tokens->at[i];
        if (!may_be_of_cuda(name) || !is_at(tokens, i + 1, "(") ||
            is_meant_to_be_ignored(tokens, i))
            continue;
        const enum api api = *api_of(functions, name);
        const size_t first = name_start(tokens, i);
        const size_t last = api == API_NONE ? tokens->count : tokens_closing(tokens, i + 1);
        if (last == tokens->count || !is_thrown_away(tokens, first, last))
            continue;
        /* The toolkit's macros add suffixes such as _v2 and _ptds. */
        const char *written = slice_string(name->text);
        const char *what = str_format("%s: %s", place_name(name->place),
                                      str_slice(written, strcspn(written, "_")));
        results_replace(results, RULE_GUARD, slice_start(tokens->at[first].text),
                        str_format(" nvcc_safe_%s_call(%s, ",
                                   api == API_RUNTIME ? "runtime" : "driver", guard_literal(what)));
        results_replace(results, RULE_GUARD, slice_end(tokens->at[last].text), ")");
        calls_runtime |= api == API_RUNTIME;
    }
    return calls_runtime;
}

/* The project's own code. Without cuda_runtime.h, the source does not know the toolkit's folder. */
static struct tokens own_tokens(const struct source *source)
{
    struct tokens tokens = {0};
    const char *toolkit = NULL;
    struct source_reader reader = {.source = source};
    for (struct token token; (token = source_next(&reader)).kind != TOKEN_END;) {
        const bool names_status = !toolkit && token_among(&token, "cudaError CUresult");
        const char *file = names_status ? slice_string(token.place.file) : "";
        if (str_among(path_name(file), "driver_types.h cuda.h"))
            toolkit = str_slice(file, (size_t)(path_name(file) - file));
        if (!toolkit || !*toolkit || !slice_starts(token.place.file, toolkit))
            LIST_PUSH(&tokens, token);
    }
    return tokens;
}

static void guard_calls(struct edit_subject *subject, enum edit_input input,
                        struct results *results)
{
    const char *report = guard_header(subject, "report.h");
    const char *runtime = guard_header(subject, "runtime_call.h");
    if (!report || !runtime || !source_mentions(&subject->source, "cu*"))
        return;
    struct functions functions = {0};
    add_declared(&functions, subject->source.text, "cudaError_t", API_RUNTIME);
    add_declared(&functions, subject->source.text, "CUresult", API_DRIVER);
    const struct tokens tokens = own_tokens(&subject->source);
    for (size_t i = 0; i < tokens.count; i++)
        if (may_be_of_cuda(&tokens.at[i]) && is_namesake(&tokens, i))
            *api_of(&functions, &tokens.at[i]) = API_NONE;

    const size_t earlier = results->replacements.count;
    const bool calls_runtime = wrap_calls(&tokens, &functions, results);
    if (results->replacements.count == earlier)
        return;
    if (input == READS_GENERATED)
        report = str_format(GUARD_REPORT_ONCE, report);
    paste_at_top(subject->source.text, str_format("%s%s", report, calls_runtime ? runtime : ""),
                 results);
    results_change(results, RULE_GUARD, (struct place){0}, GUARD_NOTE);
}

void guard_calls_of_host_unit(struct edit_subject *subject, struct results *results)
{
    if (subject->facts->guard == GUARD_ALWAYS)
        guard_calls(subject, READS_HOST_UNIT, results);
}

void guard_calls_of_cuda_unit(struct edit_subject *subject, struct results *results)
{
    guard_calls(subject, READS_GENERATED, results);
}

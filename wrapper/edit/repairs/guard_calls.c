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
struct functions TABLE(enum api);

static bool may_be_of_cuda(const struct token *token)
{
    return token->kind == TOKEN_NAME && slice_starts(token->text, "cu");
}

static void add_declared(struct functions *functions, const struct text *text, const char *type,
                         enum api api)
{
    const char *end = text_string(text) + text->size;
    for (const char *at = text_string(text); (at = strstr(at, type)); at += strlen(type)) {
        struct lexer lexer = lexer_start(slice_between(at, end), (struct place){0});
        const struct token result = lexer_next_code(&lexer);
        struct token name = lexer_next_code(&lexer);
        if (token_is(&name, "__stdcall"))
            name = lexer_next_code(&lexer);
        if (token_is(&result, type) && may_be_of_cuda(&name) && lexer_is_at(lexer, "("))
            *TABLE_ITEM(functions, name.text) = api;
    }
}

/*
 * Whether the project has a function of that name.
 *
 * Takes:  void cudaFree(Buffer &); or pool.cudaFree(p);
 * Leaves: return ::cudaFree(p);
 */
static bool is_namesake(const struct tokens *tokens, size_t index)
{
    const struct token *before = &tokens->at[tokens_name_start(tokens, index)] - 1;
    if (token_among(before, "return else do"))
        return false;
    return before->kind == TOKEN_NAME || token_among(before, ". -> * & >");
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
    const struct token *at = tokens->at;
    while (token_is(&at[first] - 1, "(") && token_is(&at[last + 1], ")")) {
        first--;
        last++;
    }
    /* The last statement of gcc's ({ ... }) is its value. */
    const bool is_value = token_is(&at[last + 2], "}") && token_is(&at[last + 3], ")") &&
                          token_is(&at[tokens_opening(tokens, last + 3) + 1], "{");
    const bool ends_statement = last + 1 < tokens->count && token_is(&at[last + 1], ";");
    return ends_statement && !is_value && tokens_start_statement(tokens, first) &&
           !asks_for_error(tokens, last + 2);
}

/* Programs call these to clear the error, or read the answer from the count. */
static bool is_meant_to_be_ignored(const struct token *name)
{
    /* cudafe++ writes this into the template that each kernel's stub specialises. */
    if (token_is(name, "cudaLaunchKernel"))
        return token_is(name + 2, "0");
    return token_among(name, "cudaGetLastError cudaPeekAtLastError cudaGetDeviceCount");
}

/* After the line markers that name the main file and its folder, which must come first. */
static void paste_at_top(const struct edit_subject *subject, const char *pasted,
                         struct results *results)
{
    const struct text *text = subject->source.text;
    struct lexer lexer = lexer_of(text);
    const struct token first = lexer_next(&lexer);
    const struct token second = lexer_next(&lexer);
    const bool names_folder = second.kind == TOKEN_DIRECTIVE && slice_contains(second.text, "//\"");
    const bool marked = first.kind == TOKEN_DIRECTIVE && !subject->for_msvc;
    const char *after = subject->for_msvc ? "#line 1 \"<unit>\"\n" : "# 1 \"<unit>\"\n";
    const struct token *marker = names_folder ? &second : &first;
    const struct slice place = marked ? slice_end(marker->text) : slice_of_text(text);
    results_replace(results, RULE_GUARD, slice_start(place),
                    str_format("%s%s", guard_quietly(subject, pasted),
                               marked ? slice_string(first.text) : after));
}

/* Returns whether any call is of the runtime. */
static bool wrap_calls(const struct tokens *tokens, struct functions *functions,
                       struct results *results)
{
    bool calls_runtime = false;
    for (size_t i = 0; i < tokens->count; i++) {
        const struct token *name = &tokens->at[i];
        if (!may_be_of_cuda(name) || !token_has_arguments(name) || is_meant_to_be_ignored(name))
            continue;
        const enum api api = *TABLE_ITEM(functions, name->text);
        const size_t first = tokens_name_start(tokens, i);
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
    struct token_buffer buffer = {0};
    const char *toolkit = NULL;
    struct source_reader reader = {.source = source};
    for (struct token token; (token = source_next(&reader)).kind != TOKEN_END;) {
        const bool names_status = !toolkit && token_among(&token, "cudaError CUresult");
        const char *file = names_status ? slice_string(token.place.file) : "";
        if (str_among(path_name(file), "driver_types.h cuda.h"))
            toolkit = str_slice(file, (size_t)(path_name(file) - file));
        if (!toolkit || !*toolkit || !slice_starts(token.place.file, toolkit))
            (void)tokens_add(&buffer, &token);
    }
    return tokens_finish(&buffer);
}

static void guard_calls(struct edit_subject *subject, enum edit_input input,
                        struct results *results)
{
    const char *report = guard_report(subject, input);
    const char *runtime = guard_header(subject, "runtime_call.h");
    const char *ending = subject->for_msvc ? guard_header(subject, "msvc_end.h") : "";
    if (!report || !runtime || !ending || !source_mentions(&subject->source, "cu*"))
        return;
    struct functions functions = {0};
    add_declared(&functions, subject->source.text, "cudaError_t", API_RUNTIME);
    add_declared(&functions, subject->source.text, "CUresult", API_DRIVER);
    const struct tokens tokens = own_tokens(&subject->source);
    for (size_t i = 0; i < tokens.count; i++)
        if (may_be_of_cuda(&tokens.at[i]) && is_namesake(&tokens, i))
            *TABLE_ITEM(&functions, tokens.at[i].text) = API_NONE;

    const size_t earlier = results->replacements.count;
    const bool calls_runtime = wrap_calls(&tokens, &functions, results);
    if (results->replacements.count == earlier)
        return;
    paste_at_top(subject, str_format("%s%s", report, calls_runtime ? runtime : ""), results);
    if (calls_runtime && *ending)
        results_replace(results, RULE_GUARD, slice_end(slice_of_text(subject->source.text)),
                        guard_quietly(subject, ending));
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

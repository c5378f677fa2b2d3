/*
 * Puts the guard into nvcc's stub, through which every <<<>>> goes. For each kernel the stub has
 *
 *     __cudaLaunch(((char *)((void ( *)(int *))n::k<int> )), ...);
 *     __cudaRegisterEntry(module, ((void ( *)(int *))n::k<int> ), _ZN1n1kIiEEvPT_, (-1));
 */
#include "wrapper/edit/repairs/guard.h"
#include "wrapper/edit/twins.h"

/* A kernel's twins among the stub's array of handles. */
struct handles {
    size_t first;
    size_t count;
};

struct stub {
    struct tokens tokens;
    struct twin_set twins;
    struct TABLE(struct handles) handles; /* by the text of the kernel's pointer */
    struct words twin_names;
};

static struct slice text_between(const struct tokens *tokens, size_t first, size_t last)
{
    return slice_spanning(tokens->at[first].text, tokens->at[last].text);
}

/* The index of the closing parenthesis, if the macro is used at that index. Otherwise 0. */
static size_t use_of(const struct tokens *tokens, size_t index, const char *macro)
{
    if (!token_is(&tokens->at[index], macro) || !token_has_arguments(&tokens->at[index]))
        return 0;
    const size_t end = tokens_closing(tokens, index + 1);
    return end < tokens->count ? end : 0;
}

static struct handles *handles_of(struct stub *stub, size_t pointer)
{
    const size_t end = tokens_closing(&stub->tokens, pointer);
    const char *key = tokens_join(tokens_between(&stub->tokens, pointer, end));
    return TABLE_ITEM(&stub->handles, slice_of(key));
}

static void register_twins(struct stub *stub, size_t index, struct results *results)
{
    enum { TO_MODULE = 2, TO_POINTER = 4 };
    const struct tokens *tokens = &stub->tokens;
    const size_t end = use_of(tokens, index, "__cudaRegisterEntry");
    if (end <= index + TO_POINTER)
        return;
    const size_t name = tokens_closing(tokens, index + TO_POINTER) + 2;
    const struct twins twins =
        name < end ? twin_set_find(&stub->twins, tokens->at[name].text) : (struct twins){0};
    *handles_of(stub, index + TO_POINTER) = (struct handles){stub->twin_names.count, twins.count};
    LIST_EACH (const struct twin, twin, &twins) {
        results_replace(results, RULE_GUARD, slice_end(tokens->at[end].text),
                        str_format("; nvcc_safe_register_twin(%s, nvcc_safe_twins + %zu, \"%s\")",
                                   slice_string(tokens->at[index + TO_MODULE].text),
                                   stub->twin_names.count, twin_name(*twin)));
        words_add(&stub->twin_names, twin_name(*twin));
    }
}

/* Returns whether there is a launch at that index. */
static bool watch_launch(struct stub *stub, size_t index, struct results *results)
{
    enum { TO_ARGUMENT = 2, TO_POINTER = 7 };
    const struct tokens *tokens = &stub->tokens;
    const size_t end = use_of(tokens, index, "__cudaLaunch");
    if (!end)
        return false;
    const size_t pointer = index + TO_POINTER;
    const size_t name = pointer < end ? tokens_closing(tokens, pointer + 1) + 1 : end;
    const size_t name_end = pointer < end ? tokens_closing(tokens, pointer) : end;
    /* Every launch needs this declaration, also one in a form that is not known. */
    const char *declaration = "NVCC_SAFE_KERNEL(\"a kernel\", 0, 0, 0) ";
    if (name < name_end && name_end < end) {
        const struct handles handles = *handles_of(stub, pointer);
        const size_t argument = index + TO_ARGUMENT;
        const size_t argument_end = tokens_closing(tokens, argument);
        declaration = str_format(
            "NVCC_SAFE_KERNEL(%s, nvcc_safe_twins + %zu, %zu, %s) ",
            guard_literal(slice_string(text_between(tokens, name, name_end - 1))), handles.first,
            handles.count, slice_string(text_between(tokens, argument, argument_end)));
    }
    results_replace(results, RULE_GUARD, slice_start(tokens->at[index].text), declaration);
    return true;
}

/* A device link drops each kernel that no object names in this section. */
static const char *declare_twins(const struct stub *stub, const struct edit_subject *subject)
{
    const char *handles =
        str_format("static char nvcc_safe_twins[%zu];\n", stub->twin_names.count + 1);
    if (!subject->facts->relocatable || !stub->twin_names.count)
        return handles;
    if (subject->for_msvc) {
        const char *names = words_join(&stub->twin_names, "\\0\" \"");
        return str_format("%s#pragma data_seg(\".nvHRKE\")\n"
                          "extern \"C\" __declspec(allocate(\".nvHRKE\")) __declspec(selectany) "
                          "const char nvcc_safe_twins_%s[] = \"%s\\0\";\n#pragma data_seg()\n",
                          handles, hash_name(hash_string(HASH_START, names)), names);
    }
    return str_format("%s__asm__(\".pushsection .nvHRKE,\\\"a\\\"\\n.asciz \\\"%s\\\"\\n"
                      ".popsection\");\n",
                      handles, words_join(&stub->twin_names, "\\\", \\\""));
}

static struct slice after_runtime_header(const struct text *stub)
{
    struct lexer lexer = lexer_of(stub);
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        if (token.kind == TOKEN_DIRECTIVE && slice_contains(token.text, "crt/host_runtime.h"))
            return slice_end(token.text);
    return (struct slice){0};
}

void guard_launches(struct edit_subject *subject, struct results *results)
{
    const char *report = guard_report(subject, READS_FINAL_STUB);
    const char *launch = guard_header(subject, "launch.h");
    const struct text *text = subject->source.text;
    const struct slice place = after_runtime_header(text);
    if (!report || !launch || !place.at)
        return;

    struct stub stub = {.tokens = tokens_read(lexer_of(text)),
                        .twins = twin_set_of(&subject->twins)};
    struct results edits = {0};
    bool launches = false;
    for (size_t i = 0; stub.twins.count && i < stub.tokens.count; i++)
        register_twins(&stub, i, &edits);
    for (size_t i = 0; i < stub.tokens.count; i++)
        launches |= watch_launch(&stub, i, &edits);
    if (!launches)
        return;
    LIST_EACH (const struct replacement, replacement, &edits.replacements)
        LIST_PUSH(&results->replacements, *replacement);
    /* The rest is the stub's again, as rules know its errors by the file's name. */
    size_t line = 1;
    for (const char *at = text->data; at < place.at; at++)
        line += *at == '\n';
    const char *pasted = str_format("%s%s%s", report, launch, declare_twins(&stub, subject));
    results_replace(results, RULE_GUARD, place,
                    str_format("%s\n%s", guard_quietly(subject, pasted),
                               guard_line_marker(subject, line, subject->name)));
    results_change(results, RULE_GUARD, (struct place){0}, GUARD_NOTE);
}

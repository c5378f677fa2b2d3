/*
 * NPP 13 has only the calls that end in _Ctx and take a stream context. Each earlier call that the
 * project uses is defined here over its twin, with the context that nppSetStream still sets. Many
 * of them are still declared, so no error would show before the link. The definitions are weak, as
 * other units may have the same, or the project's own.
 */
#include "wrapper/base/map.h"
#include "wrapper/edit/npp_prototypes.h"
#include "wrapper/edit/repairs/repairs.h"

#include <string.h>

struct old_call {
    struct token use;
    bool is_projects; /* it defines the name, or has a member so named */
    struct npp_prototype own, twin;
};

struct old_calls {
    struct map numbers;
    struct LIST(struct old_call) list;
};

static struct old_calls calls_used(const struct source *source)
{
    struct old_calls calls = {0};
    struct source_reader reader = {.source = source};
    struct token before = {0};
    for (struct token token; (token = source_next(&reader)).kind != TOKEN_END; before = token) {
        if (!npp_is_name(&token) || slice_contains(token.text, NPP_TWIN) ||
            token_is(&before, "NppStatus"))
            continue;
        const size_t number = map_number(&calls.numbers, 0, slice_string(token.text));
        if (number == calls.list.count)
            LIST_PUSH(&calls.list, (struct old_call){.use = token});
        calls.list.at[number].is_projects |= token_among(&before, ". ->");
    }
    return calls;
}

static void note_prototype(struct old_calls *calls, const char *name, struct lexer lexer)
{
    const bool is_twin = str_ends(name, NPP_TWIN);
    const size_t number = map_number(
        &calls->numbers, 0, is_twin ? str_slice(name, strlen(name) - strlen(NPP_TWIN)) : name);
    if (number >= calls->list.count)
        return;
    struct old_call *call = &calls->list.at[number];
    *(is_twin ? &call->twin : &call->own) = npp_prototype_read(lexer);
    call->is_projects |= !is_twin && !call->own.end;
}

static void find_prototypes(struct old_calls *calls, const struct text *text)
{
    struct lexer lexer = lexer_start((struct slice){text->data, text->size}, (struct place){0});
    bool after_type = false;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (after_type && npp_is_name(&token))
            note_prototype(calls, slice_string(token.text), lexer);
        if (token.kind != TOKEN_DIRECTIVE)
            after_type = token_is(&token, "NppStatus");
    }
}

static const char *definition(const char *name, const struct npp_prototype *prototype)
{
    return str_format(
        " NppStatus nppGetStreamContext(NppStreamContext *); NppStatus %s(%s); "
        "__attribute__((weak)) NppStatus %s(%s) { NppStreamContext nvcc_safe_context; "
        "NppStatus nvcc_safe_status = nppGetStreamContext(&nvcc_safe_context); "
        "return nvcc_safe_status ? nvcc_safe_status : %s" NPP_TWIN "(%s, nvcc_safe_context); }",
        name, words_join(&prototype->declarations, ", "), name,
        words_join(&prototype->declarations, ", "), name, words_join(&prototype->names, ", "));
}

static void define(const struct old_call *call, const char *rule, struct results *results)
{
    const struct npp_prototype model =
        call->own.end ? call->own : npp_prototype_without_context(call->twin);
    const char *place = model.end > call->twin.end ? model.end : call->twin.end;
    if (model.names.count)
        results_replace(results, rule, (struct slice){place, 0},
                        definition(slice_string(call->use.text), &model));
}

void repair_npp_calls(struct edit_subject *subject, struct results *results)
{
    if (!source_mentions(&subject->source, "npp*"))
        return;
    struct old_calls calls = calls_used(&subject->source);
    find_prototypes(&calls, subject->source.text);
    const char *rule =
        edit_is_wanted(subject, RULE_NPP_CALLS) ? RULE_NPP_CALLS : RULE_NPP_UNDECLARED;
    const size_t earlier = results->replacements.count;
    LIST_EACH (const struct old_call, call, &calls.list)
        if (call->twin.end && !call->is_projects)
            define(call, rule, results);
    if (results->replacements.count > earlier)
        results_change(results, rule, (struct place){0},
                       "defined NPP's calls without a context over those with one");
}

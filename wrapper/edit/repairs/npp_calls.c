/*
 * NPP 13 has only the calls that end in _Ctx and take a stream context. Each earlier call that the
 * project uses is defined here over its twin, with the context that nppSetStream still sets. Many
 * of them are still declared, so no error would show before the link. The definitions are weak, as
 * other units may have the same, or the project's own.
 *
 * Takes:  nppsSum_32f(values, count, sum, buffer);
 * Leaves: nppsSum_32f_Ctx(values, count, sum, buffer, context);
 */
#include "wrapper/edit/npp_prototypes.h"
#include "wrapper/edit/repairs/repairs.h"

struct old_call {
    struct slice name;
    bool is_member; /* the project has a member so named */
};
struct old_calls TABLE(struct old_call);

static struct old_calls calls_used(const struct source *source)
{
    struct old_calls calls = {0};
    const struct tokens code = source_tokens(source);
    LIST_EACH (const struct token, token, &code) {
        if (!npp_is_name(token) || slice_contains(token->text, NPP_TWIN) ||
            token_is(token - 1, "NppStatus"))
            continue;
        struct old_call *call = TABLE_ITEM(&calls, token->text);
        call->name = token->text;
        call->is_member |= token_is_member(token);
    }
    return calls;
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

static void define(struct npp_prototypes *prototypes, const char *name, const char *rule,
                   struct results *results)
{
    const struct npp_prototype own = npp_prototype_find(prototypes, name);
    const struct npp_prototype twin =
        npp_prototype_find(prototypes, str_format("%s" NPP_TWIN, name));
    const struct npp_prototype model = own.end ? own : npp_prototype_without_context(twin);
    if (!twin.end || own.is_defined || !model.names.count)
        return;
    const char *place = model.end > twin.end ? model.end : twin.end;
    results_replace(results, rule, (struct slice){place, 0}, definition(name, &model));
}

void repair_npp_calls(struct edit_subject *subject, struct results *results)
{
    if (!source_mentions(&subject->source, "npp*"))
        return;
    const struct old_calls calls = calls_used(&subject->source);
    if (!calls.count)
        return;
    struct npp_prototypes prototypes = npp_prototypes_read(subject->source.text);
    const char *rule =
        edit_is_wanted(subject, RULE_NPP_CALLS) ? RULE_NPP_CALLS : RULE_NPP_UNDECLARED;
    const size_t earlier = results->replacements.count;
    LIST_EACH (const struct old_call, call, &calls)
        if (!call->is_member)
            define(&prototypes, slice_string(call->name), rule, results);
    if (results->replacements.count > earlier)
        results_change(results, rule, (struct place){0},
                       "defined NPP's calls without a context, using the _Ctx calls");
}

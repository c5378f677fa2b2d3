/*
 * The stub that nvcc appends to a unit spells names out from the global namespace, but not always
 * with :: in front. After `using namespace thrust`, these then also mean the ones inside Thrust.
 *
 * Takes:  cuda::pair<int, int> *
 * Leaves: thrust::cuda::tag *
 */
#include "wrapper/edit/repairs/repairs.h"

void repair_stub_namespaces(struct edit_subject *subject, struct results *results)
{
    const struct tokens stub = tokens_read(lexer_of(subject->source.text));
    const size_t earlier = results->replacements.count;
    LIST_EACH (const struct token, name, &stub)
        if (token_among(name, "cuda cub detail") && token_is(name + 1, "::") &&
            !token_is(name - 1, "::"))
            results_replace(results, RULE_STUB_NAMESPACES, slice_start(name->text), " ::");
    if (results->replacements.count > earlier)
        results_change(results, RULE_STUB_NAMESPACES, (struct place){0},
                       "put :: before the namespaces in the code that nvcc generates");
}

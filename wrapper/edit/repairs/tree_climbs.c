/*
 * Puts a fence on each side of the atomic by which threads climb a tree. The first publishes a
 * thread's node, and the second keeps the sibling from being read out of a stale cache.
 */
#include "wrapper/edit/repairs/repairs.h"
#include "wrapper/ptx/climbs.h"

void repair_tree_climbs(struct edit_subject *subject, struct results *results)
{
    LIST_EACH (const struct ptx_function, function, &subject->module.functions) {
        if (subject->facts->modern || !ptx_may_wait(function) || ptx_is_library_code(function))
            continue;
        const struct indices atomics = climbs_find(subject_study(subject, function));
        LIST_EACH (const size_t, index, &atomics) {
            const struct ptx_statement *atomic = &function->statements.at[*index];
            results_replace(results, RULE_TREE_CLIMB, slice_start(atomic->whole), "membar.gl; ");
            results_replace(results, RULE_TREE_CLIMB, slice_end(atomic->whole), " membar.gl;");
            results_change(results, RULE_TREE_CLIMB,
                           subject_place(subject, (struct spot){function, *index}),
                           str_format("put fences, which cost time, around the atomic by which %s "
                                      "climbs a tree",
                                      subject_function_name(subject, function)));
        }
    }
}

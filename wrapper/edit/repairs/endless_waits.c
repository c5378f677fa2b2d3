/*
 * A loop that polls memory which is not volatile. Today's compiler reads it once, before the loop.
 *
 * Takes:  int *flag; while (!*flag) {}
 * Leaves: volatile int *flag; while (!*flag) {}
 */
#include "wrapper/edit/repairs/repairs.h"

void warn_of_endless_waits(struct edit_subject *subject, struct results *results)
{
    LIST_EACH (const struct ptx_function, function, &subject->module.functions) {
        bool has_loaded = false;
        for (size_t i = 1; !subject->facts->modern && i < function->statements.count; i++) {
            const struct ptx_statement *at = &function->statements.at[i];
            has_loaded |= at[-1].op == PTX_LD && !(at[-1].traits & PTX_PRIVATE);
            if (!has_loaded || at->op != PTX_BRANCH || at[-1].op != PTX_LABEL ||
                !slice_equal(at->operands[0], at[-1].opcode))
                continue;
            results_warn(results, RULE_ENDLESS_WAIT,
                         subject_place(subject, (struct spot){function, i}),
                         str_format("this loop in %s never reloads its condition, so once entered "
                                    "it never ends. Read that value through a volatile pointer",
                                    subject_function_name(subject, function)));
            break;
        }
    }
}

/*
 * A test of order between a pointer into shared memory and one into global memory.
 *
 * Takes:  if (tile + t < end_of_image)
 * Leaves: if (tile + t < tile + size)
 */
#include "wrapper/edit/repairs/repairs.h"

static bool orders_pointers(const struct ptx_statement *statement)
{
    return statement->op == PTX_SETP && (statement->traits & PTX_WIDE) &&
           !ptx_has(statement, "eq ne");
}

static bool may_mix(const struct ptx_function *function)
{
    bool orders = false;
    bool points_to_shared = false;
    LIST_EACH (const struct ptx_statement, statement, &function->statements) {
        orders |= orders_pointers(statement);
        points_to_shared |= statement->op == PTX_CVTA && (statement->traits & PTX_SHARED);
    }
    return orders && points_to_shared && !ptx_is_library_code(function);
}

static bool is_global(const struct value *value)
{
    return value->space == SPACE_GLOBAL ||
           (value->space == SPACE_UNKNOWN && value->origin == ORIGIN_PARAMETER);
}

void warn_of_mixed_pointers(struct edit_subject *subject, struct results *results)
{
    LIST_EACH (const struct ptx_function, function, &subject->module.functions) {
        const struct study *study = may_mix(function) ? subject_study(subject, function) : NULL;
        for (size_t i = 0; study && i < function->statements.count; i++) {
            const struct ptx_statement *statement = &function->statements.at[i];
            if (!orders_pointers(statement))
                continue;
            const struct value a = values_operand(&study->values, statement->operands[1]);
            const struct value b = values_operand(&study->values, statement->operands[2]);
            if (!(a.space == SPACE_SHARED && a.root && is_global(&b)) &&
                !(b.space == SPACE_SHARED && b.root && is_global(&a)))
                continue;
            results_warn(
                results, RULE_MIXED_POINTERS, subject_place(subject, (struct spot){function, i}),
                str_format("%s compares a shared memory pointer with a global one, and the result "
                           "depends on the GPU. Compare indexes, or pointers into one array",
                           subject_function_name(subject, function)));
            break;
        }
    }
}

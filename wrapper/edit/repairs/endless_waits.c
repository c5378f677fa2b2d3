/*
 * A loop that polls memory which is not volatile. Today's compiler reads it once, before the loop.
 *
 * Takes:  int *flag; while (!*flag) {}
 * Leaves: volatile int *flag; while (!*flag) {}
 * Leaves: for (i = 0; i < 1; i += blockDim.y) {}, which is endless only for a block of no threads
 */
#include "wrapper/edit/repairs/repairs.h"

static bool is_idle_loop(const struct ptx_statement *at)
{
    return at->op == PTX_BRANCH && at[-1].op == PTX_LABEL &&
           slice_equal(at->operands[0], at[-1].opcode);
}

static bool comes_from_memory(const struct study *study, struct slice operand)
{
    const struct flow *flow = &study->flow;
    bool *seen = mem_alloc(flow->register_room);
    struct indices work = {0};
    LIST_PUSH(&work, flow_register(flow, ptx_operand_base(operand)));
    while (work.count) {
        const size_t number = work.at[--work.count];
        if (number == NOWHERE || seen[number])
            continue;
        seen[number] = true;
        LIST_EACH (const size_t, definition, &flow->registers[number].definitions) {
            if (study->effects[*definition] == EFFECT_LOAD)
                return true;
            const struct slice *operands = study->function->statements.at[*definition].operands;
            for (size_t i = 1; i < PTX_OPERANDS_KEPT; i++)
                LIST_PUSH(&work, flow_register(flow, ptx_operand_base(operands[i])));
        }
    }
    return false;
}

/* A thread enters by a jump to the label, or by not taking the branch in front of either. */
static bool memory_decides_entry(const struct study *study, size_t label)
{
    const struct ptx_statement *statements = study->function->statements.at;
    for (size_t i = 0; i < study->flow.count; i++) {
        const bool falls_in = i + 1 == label || (i + 1 < study->flow.count && i != label &&
                                                 study->flow.steps[i + 1].jump == label &&
                                                 !statements[i + 1].guard.size);
        if (statements[i].op == PTX_BRANCH && (study->flow.steps[i].jump == label || falls_in) &&
            comes_from_memory(study, statements[i].guard))
            return true;
    }
    return false;
}

void warn_of_endless_waits(struct edit_subject *subject, struct results *results)
{
    LIST_EACH (const struct ptx_function, function, &subject->module.functions) {
        for (size_t i = 1; !subject->facts->modern && i < function->statements.count; i++) {
            if (!is_idle_loop(&function->statements.at[i]) ||
                !memory_decides_entry(subject_study(subject, function), i - 1))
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

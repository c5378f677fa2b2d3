#include "wrapper/call/load_check.h"

#include "wrapper/survey/unresolved.h"

/* By name, as a host compiler's command has no toolkit to list its options. */
static bool makes_library(const struct command *command)
{
    LIST_EACH (const struct argument, argument, &command->arguments)
        if (str_equal(argument->name, "-shared"))
            return true;
    return false;
}

static struct rule_list fitting_rules(const struct plan_input *input)
{
    const struct rule_list candidates = rules_select(input->rules, RULES_ON_LIBRARY);
    struct rule_list fitting = {0};
    LIST_EACH (const struct rule *const, rule, &candidates)
        if ((*rule)->unresolved.count && rule_applies(*rule, input->rules->circumstances))
            LIST_PUSH(&fitting, *rule);
    return fitting;
}

static bool has_fired(const struct firings *firings, const struct firing *firing)
{
    LIST_EACH (const struct firing, other, firings)
        if (other->rule == firing->rule && words_equal(&other->captures, &firing->captures))
            return true;
    return false;
}

/*
 * If a symbol is still missing after its repair, the next rule is tried. The rule is NULL if there
 * is none.
 */
static struct firing firing_for(const char *symbol, const struct rule_list *rules,
                                const struct firings *earlier)
{
    LIST_EACH (const struct rule *const, rule, rules) {
        struct firing firing = {.rule = *rule};
        if (!patterns_match(&(*rule)->unresolved, symbol, &firing.captures))
            continue;
        if (!has_fired(earlier, &firing))
            return firing;
        if (rule_does(*rule, ACTION_WARN))
            break;
    }
    return (struct firing){0};
}

bool learn_unresolved(struct plan_input *input, const struct plan *plan,
                      const struct attempt *attempt)
{
    const char *library = command_value(&plan->command, "-o");
    if (attempt->verdict.kind != VERDICT_SUCCESS || plan->unit.mode != MODE_LINK ||
        plan->unit.probe || !library || !makes_library(&plan->command))
        return false;
    const struct rule_list rules = fitting_rules(input);
    if (!rules.count)
        return false;
    struct words loaded = {0};
    LIST_EACH (const struct rule *const, rule, &rules)
        words_extend(&loaded, &(*rule)->loaded);
    const struct words folders = command_list(&plan->command, "-L");
    const struct words symbols =
        unresolved_symbols(outputs_locate(&attempt->outputs, library), &folders, &loaded);

    struct firings repairs = {0};
    struct firings warnings = {0};
    WORDS_EACH (symbol, &symbols) {
        const struct firing firing = firing_for(*symbol, &rules, &input->evidence.firings);
        if (firing.rule && rule_does(firing.rule, ACTION_WARN))
            LIST_PUSH(&warnings, firing);
        else if (firing.rule)
            LIST_PUSH(&repairs, firing);
    }
    /* A library that is added may bring the other symbols too. */
    LIST_EACH (const struct firing, firing, repairs.count ? &repairs : &warnings)
        LIST_PUSH(&input->evidence.firings, *firing);
    return repairs.count || warnings.count;
}

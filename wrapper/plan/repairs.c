#include "wrapper/plan/repairs.h"

#include "wrapper/cuda/quoting.h"
#include "wrapper/edit/edit.h"
#include "wrapper/plan/age.h"
#include "wrapper/plan/host_choice.h"
#include "wrapper/plan/own_copies.h"

/*
 * Neither the library that hides a kernel nor the unit that will miss it gets a diagnostic, and by
 * the time that the link fails it is too late. So the unit's age is the evidence.
 */
static void keep_old_linkage(struct plan *plan, const struct plan_input *input)
{
    static const char *const options[] = {"-device-entity-has-hidden-visibility",
                                          "-static-global-template-stub"};
    const struct rule *rule = rules_enabled(input->rules, "old-linkage");
    const struct circumstances circumstances = plan_circumstances(plan, input);
    if (!rule || !age_of(input).predates_toolkit || !rule_applies(rule, &circumstances) ||
        plan->unit.probe || plan->unit.mode < MODE_COMPILE)
        return;
    for (size_t i = 0; i < COUNT_OF(options); i++) {
        if (command_has(&plan->command, options[i]))
            continue;
        const struct words words = WORDS(str_format("%s=false", options[i]));
        command_append(&plan->command, &words);
        changes_add(&plan->changes, rule, "kept kernels visible to other units and libraries");
    }
}

static size_t forced_headers(const struct command *command)
{
    size_t count = 0;
    LIST_EACH (const struct argument, argument, &command->arguments)
        count += str_equal(argument->name, "-include");
    return count;
}

static void define_early_macros(struct plan *plan, const struct plan_input *input)
{
    const struct rule *rule = rules_enabled(input->rules, "early-macros");
    if (!rule || forced_headers(&plan->command) <= forced_headers(input->command))
        return;
    WORDS_EACH (macro, &input->early_macros) {
        const struct words words = WORDS(str_format("-D%s", *macro));
        command_append(&plan->command, &words);
        changes_add(&plan->changes, rule, str_format("added %s", words.at[0]));
    }
}

static void load_eagerly(struct plan *plan, const struct firing *firing)
{
    const struct words words =
        WORDS("-include", quote_list_item(rule_header(firing->rule, "eager_loading.h")));
    command_append(&plan->command, &words);
    changes_add_at(
        &plan->changes, firing->rule, firing->place,
        "made the program load all kernels at its start, since this one waits for another");
}

void plan_repairs(struct plan *plan, const struct plan_input *input)
{
    LIST_EACH (const struct firing, firing, &input->evidence.firings) {
        const struct rule *rule = firing->rule;
        if (firing->withdrawn || rule->skipped)
            continue;
        if (str_equal(rule->name, RULE_TEMPLATE_STUBS))
            changes_add(&plan->changes, rule,
                        "linked copies of the objects in which the kernel templates are public");
        if (str_equal(rule->name, RULE_COMMON_VARIABLES) && rules_enabled(input->rules, rule->name))
            changes_add(&plan->changes, rule,
                        "linked copies of the objects in which each variable is defined once");
        if (str_equal(rule->name, RULE_EAGER_LOADING))
            load_eagerly(plan, firing);
        plan_host_choice(plan, input, firing);
    }
    const struct rule *missing = rules_enabled(input->rules, MISSING_TOOLKIT_RULE);
    if (missing && input->missing_nvcc)
        changes_add(&plan->changes, missing,
                    str_format("ran the installed nvcc for %s", input->missing_nvcc));
    plan_own_copies(plan, input);
    keep_old_linkage(plan, input);
    define_early_macros(plan, input);
}

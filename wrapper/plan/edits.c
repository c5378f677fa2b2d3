#include "wrapper/plan/edits.h"

#include "wrapper/base/path.h"
#include "wrapper/config/install.h"
#include "wrapper/edit/edit.h"
#include "wrapper/plan/age.h"

#include <string.h>

static bool mentions(const struct command *command, const char *part)
{
    LIST_EACH (const struct argument, argument, &command->arguments)
        if (strstr(argument_spelling(argument), part))
            return true;
    return false;
}

/* What the edits that wait for no diagnostic could read in this call. */
static unsigned inputs_of(const struct plan *plan, const struct plan_input *input)
{
    const struct unit *unit = &plan->unit;
    if (unit->probe || unit->mode == MODE_PREPROCESS ||
        (input->driver == DRIVER_NVCC && !input->toolkit->supervised))
        return 0;
    const bool link_has_cue =
        mentions(&plan->command, "nvrtc") || mentions(&plan->command, SHADOW_FOLDER);
    unsigned inputs = unit->mode == MODE_LINK && link_has_cue ? READS_LINK : 0;
    if (unit->has_cuda_source && input->driver == DRIVER_NVCC)
        inputs |= READS_HOST_PASS | READS_DEVICE_PASS | READS_PTX;
    const bool has_host_code = unit->mode >= MODE_COMPILE &&
                               !command_has(&plan->command, "-fatbin") &&
                               !command_has(&plan->command, "-cuda");
    if ((inputs & READS_PTX) && has_host_code)
        inputs |= READS_GENERATED | READS_FINAL_STUB;
    if (unit->sources.count && input->driver != DRIVER_HOST)
        inputs |= READS_HOST_UNIT;
    /* Those two take apart a command of gcc's. */
    return unit->host == HOST_MSVC ? inputs & ~(unsigned)(READS_HOST_UNIT | READS_LINK) : inputs;
}

static enum guard_use guard_use_of(unsigned inputs, const struct plan_input *input)
{
    const enum guard_setting setting = input->settings->guard;
    const bool has_host_code =
        (inputs & READS_GENERATED) || (inputs & (READS_HOST_UNIT | READS_PTX)) == READS_HOST_UNIT;
    if (setting == GUARD_OFF || !has_host_code || !rules_enabled(input->rules, RULE_GUARD))
        return GUARD_NEVER;
    const enum age age = age_of(input).age;
    if (setting == GUARD_ON || age == AGE_OLD)
        return GUARD_ALWAYS;
    return age == AGE_UNKNOWN && (inputs & READS_PTX) ? GUARD_WITH_REPAIRS : GUARD_NEVER;
}

static bool is_wanted(const struct edit *edit, unsigned inputs, const struct plan *plan,
                      const struct plan_input *input)
{
    if (edit->occasion == EDIT_ONCE_FIRED) {
        const struct firing *firing = firings_find(&input->evidence.firings, edit->rule);
        if (!firing || firing->withdrawn || !rules_enabled(input->rules, edit->rule))
            return false;
        const struct circumstances circumstances = plan_circumstances(plan, input);
        return rule_applies(firing->rule, &circumstances);
    }
    if (!(edit->reads & inputs) || !rules_enabled(input->rules, edit->rule))
        return false;
    if (str_equal(edit->rule, RULE_LAUNCH_REGISTERS) &&
        !rules_enabled(input->rules, RULE_REGISTER_LIMIT))
        return false;
    if (edit->occasion == EDIT_UNTIL_FIRED &&
        (!(inputs & READS_GENERATED) || plan->unit.host == HOST_MSVC ||
         firings_find(&input->evidence.firings, edit->rule)))
        return false;
    if (edit->occasion == EDIT_WITH_GUARD)
        return plan->facts.guard != GUARD_NEVER;
    return edit->occasion == EDIT_ALWAYS || input->settings->legacy != LEGACY_OFF;
}

void plan_edits(struct plan *plan, const struct plan_input *input)
{
    const unsigned inputs = inputs_of(plan, input);
    struct unit_facts *facts = &plan->facts;
    facts->guard = guard_use_of(inputs, input);
    if (facts->guard != GUARD_NEVER)
        facts->guard_folder =
            path_parent(rule_header(rules_enabled(input->rules, RULE_GUARD), "report.h"));
    LIST_EACH (const struct edit, edit, &edit_table)
        if (is_wanted(edit, inputs, plan, input))
            (void)words_add_once(&plan->stage_edits, edit->rule);

    if (words_contain(&plan->stage_edits, RULE_OLD_NVRTC)) {
        facts->nvrtc_wrapper =
            rule_header(rules_enabled(input->rules, RULE_OLD_NVRTC), "link/old_nvrtc.c");
        facts->lowest_live = input->toolkit->archs.count ? input->toolkit->archs.at[0] : 0;
    }
    if (!(inputs & (READS_PTX | READS_LINK)))
        return;
    const enum age age = age_of(input).age;
    facts->modern = age == AGE_MODERN && input->settings->legacy == LEGACY_AUTO;
    facts->forced = input->settings->legacy == LEGACY_ON;
    facts->old = age == AGE_OLD;
    facts->relocatable = plan->unit.relocatable;
    facts->has_wanted_gpu = plan->wanted.count || plan->unit.mode == MODE_CUBIN;
}

#include "wrapper/plan/plan.h"

#include "wrapper/plan/age.h"
#include "wrapper/plan/dependencies.h"
#include "wrapper/plan/edits.h"
#include "wrapper/plan/flags.h"
#include "wrapper/plan/repairs.h"
#include "wrapper/plan/speed.h"
#include "wrapper/plan/targets.h"
#include "wrapper/plan/toolkit_paths.h"

#include <string.h>

void changes_add_at(struct changes *changes, const struct rule *rule, struct source_place place,
                    const char *detail)
{
    enum { DETAIL_LIMIT = 300 };
    if (place.path)
        detail = str_format("%s:%zu: %s", place.path, place.line, detail);
    LIST_EACH (struct change, change, changes) {
        if (!str_equal(change->rule, rule->name))
            continue;
        if (!str_ends(change->detail, "; and more") && !str_ends(change->detail, detail) &&
            !strstr(change->detail, str_format("%s; ", detail)))
            change->detail =
                str_format("%s; %s", change->detail,
                           strlen(change->detail) < DETAIL_LIMIT ? detail : "and more");
        return;
    }
    LIST_PUSH(changes, (struct change){rule->name, detail, rule->reason, rule->fix, place.path,
                                       (unsigned)place.line});
}

void changes_add(struct changes *changes, const struct rule *rule, const char *detail)
{
    changes_add_at(changes, rule, (struct source_place){0}, detail);
}

struct named_targets plan_named_targets(const struct command *command,
                                        const struct plan_input *input)
{
    return targets_read(command, input->toolkit,
                        input->native_gpus ? input->native_gpus : &input->local_gpus);
}

struct circumstances plan_circumstances(const struct plan *plan, const struct plan_input *input)
{
    struct circumstances circumstances = circumstances_of(&plan->unit, input->toolkit->version);
    const struct age_verdict age = age_of(input);
    circumstances.driver = input->driver;
    circumstances.under_run = input->under_run;
    circumstances.inquiry = input->inquiry;
    circumstances.age = age.for_rules;
    circumstances.needs_cxx11 = age.needs_cxx11;
    circumstances.follows_library = age.follows_library;
    return circumstances;
}

static struct gpus wanted_gpus(const struct plan_input *input)
{
    const struct wanted_setting *setting = &input->settings->targets;
    const struct gpus none = {0};
    const struct gpus majors = setting->all_major ? toolkit_majors(input->toolkit) : none;
    const struct gpus *const parts[] = {&setting->listed, &majors,
                                        setting->local ? &input->local_gpus : &none};
    struct gpus wanted = {0};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        LIST_EACH (const int, gpu, parts[i])
            gpus_add(&wanted, *gpu);
    return wanted;
}

struct plan plan_make(const struct plan_input *input)
{
    struct plan plan = {
        .command = command_copy(input->command),
        .unit = unit_describe(input->command, &input->surroundings),
        .wanted = wanted_gpus(input),
    };
    if (plan.command.opaque || plan.unit.mode == MODE_INFORM)
        return plan;

    plan_toolkit_paths(&plan, input);
    plan_flags(&plan, input);
    if (plan.command.edited)
        plan.unit = unit_describe(&plan.command, &input->surroundings);
    if (toolkit_is_known(input->toolkit) && input->driver == DRIVER_NVCC)
        plan_targets(&plan, input);
    plan_repairs(&plan, input);
    plan_dependencies(&plan, input);
    plan_install_paths(&plan, input);
    plan_edits(&plan, input);
    if (toolkit_is_known(input->toolkit) && input->driver == DRIVER_NVCC)
        plan_speed(&plan, input);
    return plan;
}

bool plan_equal(const struct plan *a, const struct plan *b)
{
    const struct words first = command_words(&a->command);
    const struct words second = command_words(&b->command);
    return words_equal(&first, &second) && words_equal(&a->environment, &b->environment) &&
           words_equal(&a->stage_edits, &b->stage_edits) && a->launcher == b->launcher &&
           str_equal(facts_print(&a->facts), facts_print(&b->facts));
}

#include "wrapper/plan/age.h"

#include "wrapper/cuda/host_flags.h"
#include "wrapper/plan/targets.h"

#include <string.h>

/*
 * No sign is proof. Whoever builds old code today adds a new target or C++17 to get on, so the
 * command counts for less than the code does.
 */
enum weight {
    USES_REMOVED_INTERFACE = 5,
    NAMES_ONLY_OLD_TARGETS = 4,
    NAMES_CXX03 = 4,
    NAMES_AN_OLD_TARGET = 2,
    LINKS_OLD_OBJECT = 2,
    PROJECT_NAMES_OLD_TARGETS = 2,
    NAMES_CXX11_OR_14 = 1,
    NAMES_ONLY_NEW_TARGETS = -1,
    KNOWS_VOLTA = -1,
    NAMES_CXX17_FOR_LIBRARY = -1,
    NAMES_CXX17 = -2,
    PROJECT_NAMES_CXX20 = -2,
    NAMES_CXX20 = -4,
    USES_RECENT_INTERFACE = -4,
    DECISIVE = 2,
};

struct scales {
    int balance;
    struct words old;
    struct words modern;
};

static void weigh(struct scales *scales, enum weight weight, const char *reason)
{
    scales->balance += weight;
    words_add(weight > 0 ? &scales->old : &scales->modern, reason);
}

/* The toolkit's own default does not count: CMake fills it in for modern projects too. */
static void read_targets(struct age_verdict *verdict, const struct plan_input *input)
{
    const struct named_targets named = plan_named_targets(input->command, input);
    const struct gpus numbers = targets_virtual(&named.list);
    if (toolkit_is_known(input->toolkit) && rules_enabled(input->rules, "dead-target"))
        LIST_EACH (const int, number, &numbers)
            verdict->predates_toolkit |= arch_standing(input, *number) == STANDING_DEAD;
    if (named.origin != TARGETS_NUMBERED || !numbers.count ||
        (numbers.count == 1 && numbers.at[0] == input->toolkit->default_arch))
        return;
    verdict->oldest_target = numbers.at[0];
    verdict->newest_target = numbers.at[numbers.count - 1];
    verdict->only_old_targets = verdict->newest_target < ARCH_VOLTA;
}

static void weigh_targets(struct scales *scales, const struct age_verdict *verdict)
{
    const int oldest = verdict->oldest_target;
    if (oldest >= ARCH_VOLTA)
        weigh(scales, NAMES_ONLY_NEW_TARGETS,
              str_format("it names no target before sm_%d", oldest));
    else if (oldest)
        weigh(scales, verdict->only_old_targets ? NAMES_ONLY_OLD_TARGETS : NAMES_AN_OLD_TARGET,
              str_format("it names sm_%d", oldest));
}

/* What follows "++" in a flag that names a C++ standard, or else `so_far`. */
static const char *standard_in(const char *flag, const char *so_far)
{
    const char *name =
        *flag && strchr("-/", *flag) ? str_after(flag + 1 + (flag[1] == '-'), "std") : NULL;
    return name && *name && strchr("=:", *name) && strstr(name, "++") ? strstr(name, "++") + 2
                                                                      : so_far;
}

static const char *named_standard(const struct command *command)
{
    const char *standard = NULL;
    LIST_EACH (const struct argument, argument, &command->arguments) {
        if (!argument_is(argument, "-Xcompiler")) {
            if (strstr(argument->name, "std"))
                standard = standard_in(argument_spelling(argument), standard);
        } else if (argument->value && strstr(argument->value, "std")) {
            const struct host_flags flags = host_flags_parse(argument->value);
            LIST_EACH (const struct host_flag, flag, &flags)
                standard = standard_in(flag->plain, standard);
        }
    }
    return standard;
}

static enum weight weight_of_standard(const char *standard, enum_set imposed)
{
    if (str_among(standard, "98 03"))
        return NAMES_CXX03;
    if (str_among(standard, "0x 11 1y 14"))
        return NAMES_CXX11_OR_14;
    if (!str_among(standard, "1z 17"))
        return NAMES_CXX20;
    return imposed & SET_OF(IMPOSES_CXX17) ? NAMES_CXX17_FOR_LIBRARY : NAMES_CXX17;
}

/* An argument, a namespace or an error that a rule of its pack knows shows that a library is used.
 */
static bool uses_library(const struct rule *rule, const struct plan_input *input)
{
    LIST_EACH (const struct argument, argument, &input->command->arguments)
        if (rule->arguments.count &&
            patterns_match(&rule->arguments, argument_spelling(argument), NULL))
            return true;
    LIST_EACH (const struct sign, sign, &rule->signs)
        if (sign->form == SIGN_SCOPED &&
            words_contain(&input->source_signs.namespaces, sign->owner))
            return true;
    LIST_EACH (const struct firing, firing, &input->evidence.firings)
        if (str_equal(firing->rule->builtin_pack, rule->builtin_pack))
            return true;
    return false;
}

static enum_set imposed_flags(const struct plan_input *input)
{
    enum_set imposed = 0;
    const struct rule_list rules = rules_select(input->rules, RULES_ON_AGE);
    LIST_EACH (const struct rule *const, rule, &rules)
        if ((*rule)->imposes && !(*rule)->skipped && uses_library(*rule, input))
            imposed |= (*rule)->imposes;
    return imposed;
}

static void weigh_code(struct scales *scales, struct age_verdict *verdict,
                       const struct plan_input *input)
{
    const struct source_signs *signs = &input->source_signs;
    LIST_EACH (const struct firing, firing, &input->evidence.firings) {
        if (firing->rule->dates && !firing->by_warning && !firing->withdrawn) {
            weigh(scales, USES_REMOVED_INTERFACE,
                  str_format("it uses what was removed (%s)", firing->rule->name));
            verdict->predates_toolkit = true;
            break;
        }
    }
    if (input->old_object)
        weigh(scales, LINKS_OLD_OBJECT,
              str_format("it links %s, whose warps run in lock-step", input->old_object));
    if (signs->volta)
        weigh(scales, KNOWS_VOLTA, str_format("it uses %s", signs->volta));
    if (signs->recent)
        weigh(scales, USES_RECENT_INTERFACE, str_format("it uses %s", signs->recent));
}

static bool names_old_target(const struct project_signs *project)
{
    return project->oldest_target && project->oldest_target < ARCH_VOLTA;
}

/* Builds kept naming Kepler for years, but none that also names Ampere was left alone since then.
 */
const char *project_age_reason(const struct project_signs *project)
{
    enum { MAXWELL = 50, AMPERE = 80, FIRST_TOOLKIT_FOR_AMPERE = 11 };
    const int too_new = project->oldest_target < MAXWELL ? AMPERE : ARCH_VOLTA;
    if (project->has_recent_options)
        return NULL;
    if (names_old_target(project) && project->newest_target < too_new)
        return str_format("its project's build names sm_%d", project->oldest_target);
    if (project->newest_toolkit && project->newest_toolkit < FIRST_TOOLKIT_FOR_AMPERE &&
        !project->newest_target)
        return str_format("its project's build names CUDA %d", project->newest_toolkit);
    return NULL;
}

static void weigh_project(struct scales *scales, struct age_verdict *verdict,
                          const struct project_signs *project)
{
    const char *reason = project_age_reason(project);
    if (reason) {
        weigh(scales, PROJECT_NAMES_OLD_TARGETS, reason);
        verdict->predates_toolkit = true;
    } else if (!names_old_target(project) && project->names_cxx20) {
        weigh(scales, PROJECT_NAMES_CXX20, "its project's build names C++20 or later");
    }
}

static void apply_setting(struct age_verdict *verdict, enum legacy_setting setting)
{
    const bool on = setting == LEGACY_ON;
    verdict->for_rules = verdict->age;
    verdict->expects_lock_step = verdict->only_old_targets;
    if (setting == LEGACY_AUTO)
        return;
    verdict->age = on ? AGE_OLD : AGE_MODERN;
    verdict->reasons = WORDS(on ? "`legacy` is on" : "`legacy` is off");
    verdict->expects_lock_step = verdict->predates_toolkit = on;
    verdict->needs_cxx11 |= !on;
    if (on || verdict->for_rules == AGE_OLD)
        verdict->for_rules = on ? AGE_OLD : AGE_UNKNOWN;
}

struct age_verdict age_of(const struct plan_input *input)
{
    const enum_set imposed = imposed_flags(input);
    const char *standard = named_standard(input->command);
    struct age_verdict verdict = {.needs_cxx11 = input->source_signs.cxx11 ||
                                                 (standard && !str_among(standard, "98 03")),
                                  .follows_library = imposed != 0};
    struct scales scales = {0};
    read_targets(&verdict, input);
    if (!(imposed & SET_OF(IMPOSES_TARGETS)) || verdict.oldest_target < ARCH_VOLTA)
        weigh_targets(&scales, &verdict);
    if (standard && !(imposed & SET_OF(IMPOSES_STANDARD))) {
        const enum weight weight = weight_of_standard(standard, imposed);
        weigh(&scales, weight, str_format("it names C++%s", standard));
        verdict.follows_library &= weight != NAMES_CXX20;
    }
    weigh_code(&scales, &verdict, input);
    if (!verdict.oldest_target && (input->evidence.firings.count || input->project_always_counts))
        weigh_project(&scales, &verdict, &input->project);

    if (scales.balance >= DECISIVE)
        verdict.age = AGE_OLD;
    else if (scales.balance <= -DECISIVE)
        verdict.age = AGE_MODERN;
    if (verdict.age != AGE_MODERN)
        words_extend(&verdict.reasons, &scales.old);
    if (verdict.age != AGE_OLD)
        words_extend(&verdict.reasons, &scales.modern);
    apply_setting(&verdict, input->settings->legacy);
    return verdict;
}

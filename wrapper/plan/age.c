#include "wrapper/plan/age.h"

#include "wrapper/base/path.h"
#include "wrapper/cuda/host_flags.h"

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
    NAMES_CXX17_FOR_THRUST = -1,
    NAMES_CXX17 = -2,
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
    if (named.origin != TARGETS_NUMBERED || !numbers.count ||
        (numbers.count == 1 && numbers.at[0] == input->toolkit->default_arch))
        return;
    verdict->oldest_target = numbers.at[0];
    verdict->newest_target = numbers.at[numbers.count - 1];
}

static void weigh_targets(struct scales *scales, const struct age_verdict *verdict)
{
    const int oldest = verdict->oldest_target;
    if (oldest >= ARCH_VOLTA)
        weigh(scales, NAMES_ONLY_NEW_TARGETS,
              str_format("it names no target before sm_%d", oldest));
    else if (oldest)
        weigh(scales,
              verdict->newest_target < ARCH_VOLTA ? NAMES_ONLY_OLD_TARGETS : NAMES_AN_OLD_TARGET,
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

static void weigh_standard(struct scales *scales, const char *standard, bool for_thrust)
{
    const enum weight weight = str_among(standard, "98 03")         ? NAMES_CXX03
                               : str_among(standard, "0x 11 1y 14") ? NAMES_CXX11_OR_14
                               : !str_among(standard, "1z 17")      ? NAMES_CXX20
                               : for_thrust                         ? NAMES_CXX17_FOR_THRUST
                                                                    : NAMES_CXX17;
    weigh(scales, weight, str_format("it names C++%s", standard));
}

/* PyTorch gives every extension its own standard and the machine's GPU. */
static bool has_flags_of_framework(const struct command *command)
{
    LIST_EACH (const struct argument, argument, &command->arguments) {
        const char *macro =
            argument_is(argument, "-D") ? argument->value : str_after(argument->name, "-D");
        if (macro && str_starts(macro, "TORCH_EXTENSION_NAME"))
            return true;
    }
    return false;
}

/* It may be only a header that does, and then an error tells. */
static bool uses_thrust(const struct plan_input *input)
{
    LIST_EACH (const struct firing, firing, &input->evidence.firings)
        if (str_equal(path_name(firing->rule->pack), "thrust"))
            return true;
    return input->source_signs.thrust;
}

static void weigh_code(struct scales *scales, const struct plan_input *input)
{
    const struct source_signs *signs = &input->source_signs;
    LIST_EACH (const struct firing, firing, &input->evidence.firings) {
        if (firing->rule->dates && !firing->by_warning && !firing->withdrawn) {
            weigh(scales, USES_REMOVED_INTERFACE,
                  str_format("it uses what was removed (%s)", firing->rule->name));
            break;
        }
    }
    if (input->old_object)
        weigh(scales, LINKS_OLD_OBJECT,
              str_format("it links %s, whose warps run in lock-step", input->old_object));
    if (input->project_target)
        weigh(scales, PROJECT_NAMES_OLD_TARGETS,
              str_format("its project's build names sm_%d", input->project_target));
    if (signs->volta)
        weigh(scales, KNOWS_VOLTA, str_format("it uses %s", signs->volta));
    if (signs->recent)
        weigh(scales, USES_RECENT_INTERFACE, str_format("it uses %s", signs->recent));
}

struct age_verdict age_of(const struct plan_input *input)
{
    const char *standard = named_standard(input->command);
    const bool imposed = has_flags_of_framework(input->command);
    struct age_verdict verdict = {.needs_cxx11 = input->source_signs.cxx11 ||
                                                 (standard && !str_among(standard, "98 03"))};
    struct scales scales = {0};
    read_targets(&verdict, input);
    if (!imposed || verdict.oldest_target < ARCH_VOLTA)
        weigh_targets(&scales, &verdict);
    if (standard && !imposed)
        weigh_standard(&scales, standard, uses_thrust(input));
    weigh_code(&scales, input);

    verdict.age = scales.balance >= DECISIVE    ? AGE_OLD
                  : scales.balance <= -DECISIVE ? AGE_MODERN
                                                : AGE_UNKNOWN;
    verdict.evident = verdict.age;
    if (verdict.age != AGE_MODERN)
        words_extend(&verdict.reasons, &scales.old);
    if (verdict.age != AGE_OLD)
        words_extend(&verdict.reasons, &scales.modern);
    if (input->settings->legacy != LEGACY_AUTO) {
        const bool on = input->settings->legacy == LEGACY_ON;
        verdict.age = on ? AGE_OLD : AGE_MODERN;
        verdict.reasons = WORDS(on ? "`legacy` is on" : "`legacy` is off");
    }
    return verdict;
}

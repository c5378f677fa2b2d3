/* Targets that lack something which the compiler's errors show the code to use. */
#include "wrapper/plan/targets.h"

#define VARIANT_RULE "needs-variant"

enum { FIRST_WITH_VARIANTS = 90, FIRST_WITH_FAMILIES = 100 };

struct demand {
    const struct rule *rule;
    int number;
};

/* Each of these rules recognises the errors of the features that came with one architecture. */
static const struct {
    const char *rule;
    int number;
} levels[] = {{"needs-sm-100", 100}, {"needs-sm-90", 90}, {"needs-sm-89", 89},
              {"needs-sm-80", 80},   {"needs-sm-75", 75}, {"needs-sm-70", 70},
              {"needs-sm-61", 61},   {"needs-sm-60", 60}, {"needs-sm-53", 53}};

static struct demand highest_demand(const struct targeting *work)
{
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        const struct firing *firing = firings_find(&work->input->evidence.firings, levels[i].rule);
        if (firing && !firing->withdrawn)
            return (struct demand){firing->rule, levels[i].number};
    }
    return (struct demand){0};
}

/* The first wanted GPU that has the feature, or else the first GPU at all. 0 if neither will do. */
static int gpu_with(const struct targeting *work, int least)
{
    bool wants_later = false;
    LIST_EACH (const int, gpu, &work->wanted) {
        if (*gpu >= least && arch_standing(work->input, *gpu) == STANDING_LIVE)
            return *gpu;
        wants_later |= *gpu >= least;
    }
    /* With no GPU to go by, the device link would not have the unit's target. */
    const bool is_free = !work->wanted.count && work->input->settings->targets.local &&
                         !work->plan->unit.relocatable;
    LIST_EACH (const int, arch, &work->input->toolkit->archs)
        if (*arch >= least && (wants_later || is_free))
            return *arch;
    return 0;
}

/* A target that the project named is its own wish, unless the user has asked for `prune`. */
static bool may_leave_out(const struct targeting *work)
{
    const bool native = str_equal(command_value(&work->plan->command, "-arch"), "native");
    return work->named.origin == TARGETS_DEFAULT || work->replaced ||
           (native && !work->input->local_gpus.count) ||
           (work->input->settings->prune && work->wanted.count);
}

static void raise_low_targets(struct targeting *work)
{
    const struct demand demand = highest_demand(work);
    struct targets low = {0};
    struct targets kept = {0};
    LIST_EACH (const struct target, target, &work->targets)
        targets_add(target->from.number < demand.number ? &low : &kept, *target);
    if (!low.count)
        return;
    const struct gpus numbers = targets_virtual(&low);
    const struct words names = gpus_names(&numbers);
    const int gpu = may_leave_out(work) ? gpu_with(work, demand.number) : 0;
    if (!gpu) {
        changes_add(&work->plan->refusals, demand.rule,
                    str_format("cannot build for %s (NVCC_SAFE_PRUNE=on with "
                               "NVCC_SAFE_TARGETS=GPU builds for a later GPU alone)",
                               words_join(&names, ", ")));
        return;
    }
    work->targets = kept;
    work->rewritten = true;
    if (!kept.count)
        targeting_add_with_ptx(work, (struct arch){.number = gpu});
    changes_add(&work->plan->changes, demand.rule,
                kept.count ? str_format("dropped %s", words_join(&names, ", "))
                           : str_format("replaced %s by sm_%d", words_join(&names, ", "), gpu));
}

static const struct firing *variant_firing(const struct targeting *work)
{
    const struct firing *firing = firings_find(&work->input->evidence.firings, VARIANT_RULE);
    return firing && !firing->withdrawn ? firing : NULL;
}

enum arch_scope targeting_scope_for(const struct targeting *work, int gpu)
{
    return variant_firing(work) && gpu >= FIRST_WITH_VARIANTS ? ARCH_SPECIFIC : ARCH_PLAIN;
}

/* A variant runs on fewer GPUs, so only a target that is there for a wanted one may become it. */
static enum arch_scope variant_of(const struct targeting *work, struct target target)
{
    const int number = target.from.number;
    if (target.from.scope == ARCH_SPECIFIC || number != target.code.arch.number)
        return target.from.scope;
    if (gpus_contain(&work->wanted, number))
        return targeting_scope_for(work, number);
    const struct code family = {CODE_MACHINE, {number, ARCH_FAMILY}};
    const bool has_families =
        version_compare(work->input->toolkit->version, (struct version){12, 9}) >= 0;
    LIST_EACH (const int, gpu, &work->wanted)
        if (has_families && number >= FIRST_WITH_FAMILIES &&
            code_fits(work->input->table, family, *gpu))
            return ARCH_FAMILY;
    return target.from.scope;
}

static void choose_variants(struct targeting *work, const struct rule *rule)
{
    struct targets chosen = {0};
    LIST_EACH (const struct target, each, &work->targets) {
        struct target target = *each;
        const enum arch_scope scope = variant_of(work, target);
        if (scope != target.from.scope) {
            target.from.scope = target.code.arch.scope = scope;
            changes_add(&work->plan->changes, rule,
                        str_format("replaced %s by %s",
                                   code_name((struct code){CODE_MACHINE, each->from}),
                                   code_name((struct code){CODE_MACHINE, target.from})));
            work->rewritten = true;
        }
        targets_add(&chosen, target);
    }
    work->targets = chosen;
}

void targeting_meet_demands(struct targeting *work)
{
    if (!work->input->evidence.firings.count || work->plan->unit.probe || work->doomed)
        return;
    raise_low_targets(work);
    if (variant_firing(work))
        choose_variants(work, variant_firing(work)->rule);
}

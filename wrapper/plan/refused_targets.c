/* Targets that nvcc would refuse: dead ones, future ones, and too many for one output. */
#include "wrapper/plan/targets.h"

static enum standing standing_of(const struct targeting *work, const struct target *target)
{
    const enum standing from = arch_standing(work->input, target->from.number);
    const enum standing code = arch_standing(work->input, target->code.arch.number);
    return from > code ? from : code;
}

/* The lowest live architecture that is at least `number`, or else the highest. */
static struct arch live_from(const struct targeting *work, int number)
{
    const struct gpus *archs = &work->input->toolkit->archs;
    LIST_EACH (const int, arch, archs)
        if (*arch >= number)
            return (struct arch){.number = *arch};
    return (struct arch){.number = archs->at[archs->count - 1]};
}

/* What stands in for dead targets up to `highest`. */
static struct arch successor_of(const struct targeting *work, int highest)
{
    /*
     * Where the toolkit still has them, a virtual architecture before Volta keeps Pascal's warp
     * scheduling on later GPUs, and one from Volta on does not.
     */
    const bool lock_step =
        work->age.expects_lock_step && rules_enabled(work->input->rules, "lock-step");
    const int least = !lock_step ? ARCH_VOLTA : work->wanted.count ? ARCH_PASCAL : 0;
    const struct arch nearest = live_from(work, highest > least ? highest : least);
    /* It has to serve the oldest wanted GPU too. */
    LIST_EACH (const int, gpu, &work->wanted)
        if (*gpu < nearest.number && arch_standing(work->input, *gpu) == STANDING_LIVE)
            return live_from(work, *gpu);
    return nearest;
}

void targeting_add_with_ptx(struct targeting *work, struct arch arch)
{
    const bool links = work->plan->unit.mode >= MODE_DEVICE_LINK;
    const enum code_kind kind = work->lto && !links ? CODE_LTO : CODE_MACHINE;
    targets_add(&work->targets, (struct target){.from = arch, .code = {kind, arch}});
    targets_add(&work->targets, (struct target){.from = arch, .code = {CODE_PTX, arch}});
}

/* Nobody has asked for this architecture, so its PTX will do for the GPUs that are not wanted. */
static void add_successor(struct targeting *work, struct arch arch)
{
    if (targeting_can_spare(work, arch))
        targets_add(&work->targets, (struct target){.from = arch, .code = {CODE_PTX, arch}});
    else
        targeting_add_with_ptx(work, arch);
}

/* The same code under the name that this toolkit has for it, if there is one. */
static bool carry_over(const struct targeting *work, struct target *target)
{
    const struct arch_row *row = arch_table_find(work->input->table, target->code.arch.number);
    if (row && row->renamed && arch_standing(work->input, row->renamed) == STANDING_LIVE) {
        if (target->from.number == row->number)
            target->from.number = row->renamed;
        target->code.arch.number = row->renamed;
    }
    if (arch_standing(work->input, target->code.arch.number) != STANDING_LIVE)
        return false;
    if (arch_standing(work->input, target->from.number) != STANDING_LIVE)
        target->from = live_from(work, 0);
    return true;
}

/*
 * A project that tries a newer target to see whether it works must hear no. So a future target
 * goes only from a list that has others, or when a wanted GPU is that new.
 */
static bool may_drop_future(const struct targeting *work, const struct target *future)
{
    if (work->plan->unit.probe == PROBE_FEATURE && !future->from_cmake)
        return false;
    LIST_EACH (const struct target, target, &work->named.list)
        if (standing_of(work, target) <= STANDING_DEAD)
            return true;
    LIST_EACH (const int, gpu, &work->wanted)
        if (*gpu >= future->from.number && future->from.scope == ARCH_PLAIN)
            return true;
    return work->named.origin == TARGETS_KEYWORD && !work->plan->unit.probe;
}

struct losses {
    const struct rule *rule; /* NULL if it is skipped */
    struct gpus numbers;
};

static void note_loss(const struct targeting *work, struct losses *losses,
                      const struct target *target)
{
    const bool code_lives = arch_standing(work->input, target->code.arch.number) == STANDING_LIVE;
    gpus_add(&losses->numbers, code_lives ? target->from.number : target->code.arch.number);
}

static void report(struct targeting *work, const struct losses *losses,
                   const struct targets *gained)
{
    if (!losses->numbers.count)
        return;
    /* The history of a whole list would bury the note. */
    const char *needs = losses->numbers.count == 1
                            ? str_format(" (%s)", targeting_needs(work, losses->numbers.at[0]))
                            : "";
    const struct words names = gpus_names(&losses->numbers);
    const char *lost = words_join(&names, ", ");
    changes_add(&work->plan->changes, losses->rule,
                str_format("%s%s",
                           gained->count
                               ? str_format("replaced %s by %s", lost, targets_describe(gained))
                               : str_format("dropped %s", lost),
                           needs));
    work->rewritten = true;
}

static bool has_ptx(const struct targets *targets)
{
    LIST_EACH (const struct target, target, targets)
        if (target->code.kind == CODE_PTX)
            return true;
    return false;
}

/* The PTX that served later GPUs must not go with the target that happened to carry it. */
static void restore_ptx(struct targeting *work)
{
    if (!has_ptx(&work->named.list) || has_ptx(&work->targets) || work->doomed)
        return;
    struct arch highest = {0};
    LIST_EACH (const struct target, target, &work->targets)
        if (target->from.scope == ARCH_PLAIN && target->from.number > highest.number)
            highest = target->from;
    if (highest.number)
        targets_add(&work->targets, (struct target){.from = highest, .code = {CODE_PTX, highest}});
}

void targeting_mend(struct targeting *work)
{
    struct losses dead = {.rule = rules_enabled(work->input->rules, "dead-target")};
    struct losses future = {.rule = rules_enabled(work->input->rules, "future-target")};
    struct targets live = {0};

    LIST_EACH (const struct target, named, &work->named.list) {
        struct target target = *named;
        const enum standing standing = standing_of(work, named);
        if (standing == STANDING_DEAD && dead.rule) {
            note_loss(work, &dead, named);
            if (carry_over(work, &target))
                targets_add(&work->targets, target);
        } else if (standing == STANDING_FUTURE && future.rule && may_drop_future(work, named)) {
            note_loss(work, &future, named);
        } else {
            if (standing == STANDING_FUTURE && future.rule)
                changes_add(&work->plan->refusals, future.rule,
                            targeting_needs(work, named->code.arch.number));
            work->doomed |= standing != STANDING_LIVE;
            targets_add(&work->targets, target);
            targets_add(&live, target);
        }
    }
    /* CUDA 12.0 refuses a dead -arch even when a later one overrides it. */
    LIST_EACH (const struct target, target, &work->named.overridden)
        if (dead.rule && standing_of(work, target) == STANDING_DEAD &&
            version_compare(work->input->toolkit->version, (struct version){12, 9}) < 0)
            note_loss(work, &dead, target);

    work->replaced = !work->targets.count;
    if (work->replaced && dead.numbers.count)
        add_successor(work, successor_of(work, dead.numbers.at[dead.numbers.count - 1]));
    if (work->replaced && future.numbers.count)
        targeting_add_with_ptx(work, live_from(work, future.numbers.at[0]));
    restore_ptx(work);

    struct targets gained = {0};
    LIST_EACH (const struct target, target, &work->targets)
        if (!targets_contain(&live, *target))
            targets_add(&gained, *target);
    report(work, &dead, &gained);
    report(work, &future, &gained);
}

/* The lowest target, unless there is machine code that the first wanted GPU would load. */
static struct target best_single(const struct targeting *work)
{
    const bool cubin = work->plan->unit.mode == MODE_CUBIN;
    const struct target *best = NULL;
    LIST_EACH (const struct target, target, &work->targets)
        if (cubin && work->wanted.count && target->code.kind == CODE_MACHINE &&
            code_fits(work->input->table, target->code, work->wanted.at[0]) &&
            (!best || target->code.arch.number > best->code.arch.number))
            best = target;
    if (best)
        return *best;
    struct target lowest = {0};
    LIST_EACH (const struct target, target, &work->targets)
        if ((!cubin || target->code.kind == CODE_MACHINE) &&
            (!lowest.from.number || target->from.number < lowest.from.number))
            lowest = *target;
    return lowest;
}

static bool has_several(const struct targeting *work)
{
    size_t machine_codes = 0;
    LIST_EACH (const struct target, target, &work->targets) {
        machine_codes += target->code.kind == CODE_MACHINE;
        if (!arch_equal(target->from, work->targets.at[0].from))
            return true;
    }
    /* -arch=sm_XX alone brings PTX that does not count. */
    const struct command *command = &work->plan->command;
    const bool listed =
        !work->replaced && (command_has(command, "-gencode") || command_has(command, "-code"));
    return work->plan->unit.mode == MODE_CUBIN &&
           (listed ? work->targets.count : machine_codes) > 1;
}

void targeting_choose_one(struct targeting *work)
{
    struct plan *plan = work->plan;
    const struct rule *cover = rules_enabled(work->input->rules, "cover-gpu");
    const struct rule *single = rules_enabled(work->input->rules, "single-target");
    struct target chosen = best_single(work);
    if (!chosen.from.number)
        return;

    /* A cubin for a target that nobody chose is of use only if it is for the GPU at hand. */
    const int gpu = work->wanted.count ? work->wanted.at[0] : 0;
    if (cover && plan->unit.mode == MODE_CUBIN &&
        (work->replaced || work->named.origin == TARGETS_DEFAULT) &&
        arch_standing(work->input, gpu) == STANDING_LIVE &&
        !work->input->evidence.additions_failed && !work->input->evidence.lost_gpus.count &&
        !code_fits(work->input->table, chosen.code, gpu)) {
        const bool fresh =
            gpu < chosen.from.number || targeting_loses_code(work, chosen.from.number, gpu);
        chosen.code.arch = (struct arch){.number = gpu};
        chosen.from = fresh ? chosen.code.arch : chosen.from;
        LIST_PUSH(&plan->additions, (struct addition){gpu, chosen, fresh});
        changes_add(&plan->changes, cover, str_format("made the cubin for sm_%d", gpu));
    } else if (single && has_several(work)) {
        changes_add(&plan->changes, single,
                    str_format("kept only %s of %s",
                               code_name(plan->unit.mode == MODE_CUBIN
                                             ? chosen.code
                                             : (struct code){CODE_PTX, chosen.from}),
                               targets_describe(&work->targets)));
    } else if (!work->rewritten || plan->unit.mode != MODE_CUBIN) {
        return;
    }
    work->targets = (struct targets){0};
    targets_add(&work->targets, chosen);
    work->rewritten = true;
}

/* Makes sure that the result holds code for every wanted GPU, or says why it cannot. */
#include "wrapper/edit/edit.h"
#include "wrapper/plan/targets.h"

static bool links_device_code(const struct targeting *work)
{
    const struct unit *unit = &work->plan->unit;
    return unit->mode >= MODE_DEVICE_LINK &&
           (work->input->link_units.count || (unit->relocatable && unit->has_device_source));
}

/* LTO code is as good as machine code until the device link, which makes the one from the other. */
static bool covers(const struct targeting *work, int gpu)
{
    const bool compiles_only = work->plan->unit.mode == MODE_COMPILE;
    LIST_EACH (const struct target, target, &work->targets)
        if ((target->code.kind == CODE_MACHINE ||
             (target->code.kind == CODE_LTO && compiles_only)) &&
            code_fits(work->input->table, target->code, gpu))
            return true;
    return false;
}

/* nvlink takes machine code that fits, and compiles PTX or LTO code where there is none. */
static const char *unit_lacking(const struct targeting *work, int gpu, bool with_lto)
{
    LIST_EACH (const struct link_unit, unit, &work->input->link_units) {
        bool holds = false;
        LIST_EACH (const struct code, code, &unit->codes)
            holds = holds || ((with_lto || code->kind != CODE_LTO) &&
                              code_fits(work->input->table, *code, gpu));
        if (!holds)
            return unit->name;
    }
    return NULL;
}

/* The highest virtual architecture of the command whose PTX compiles for the GPU, or zero. */
static struct arch virtual_for(const struct targeting *work, int gpu, bool plain_only)
{
    struct arch best = {0};
    LIST_EACH (const struct target, target, &work->targets)
        if ((!plain_only || target->from.scope == ARCH_PLAIN) &&
            target->from.number > best.number &&
            code_fits(work->input->table, (struct code){CODE_PTX, target->from}, gpu))
            best = target->from;
    return best;
}

static void add(struct targeting *work, const struct rule *rule, int gpu, struct target target)
{
    const struct gpus projects = targets_virtual(&work->targets);
    bool fresh = !gpus_contain(&projects, target.from.number);
    LIST_EACH (const struct addition, earlier, &work->plan->additions)
        fresh = fresh || (earlier->fresh && arch_equal(earlier->target.from, target.from));

    /* A command that both compiles and links with -dlto can have only one target. */
    if (work->plan->unit.mode != MODE_COMPILE && work->plan->unit.has_device_source)
        work->lto = false;
    targets_add(&work->targets, target);
    LIST_PUSH(&work->plan->additions, (struct addition){gpu, target, fresh});
    const bool own = arch_equal(target.from, target.code.arch);
    changes_add(&work->plan->changes, rule,
                own ? str_format("added %s", code_name(target.code))
                    : str_format("added %s, from %s", code_name(target.code),
                                 code_name((struct code){CODE_PTX, target.from})));
}

bool targeting_loses_code(const struct targeting *work, int from, int gpu)
{
    LIST_EACH (const int, arch, &work->input->evidence.newer_code) {
        if (*arch <= from || *arch > gpu)
            continue;
        changes_add(&work->plan->changes, rules_enabled(work->input->rules, RULE_NEWER_CODE),
                    str_format("compiled for compute_%d, and not only for compute_%d", gpu, from));
        return true;
    }
    return false;
}

static void add_machine_code(struct targeting *work, const struct rule *rule, int gpu, int number)
{
    struct target target = {.from = virtual_for(work, number, false),
                            .code = {CODE_MACHINE, {.number = number}}};
    if (!target.from.number || targeting_loses_code(work, target.from.number, number))
        target.from = (struct arch){number, targeting_scope_for(work, number)};
    target.code.arch.scope = target.from.scope;
    const struct unit *unit = &work->plan->unit;
    if (work->lto && unit->mode == MODE_COMPILE)
        target.code = (struct code){CODE_LTO, target.from};
    add(work, rule, gpu, target);
}

static bool has_ptx_for(const struct targeting *work, int gpu)
{
    LIST_EACH (const struct target, target, &work->targets)
        if (target->code.kind == CODE_PTX && target->code.arch.scope == ARCH_PLAIN &&
            target->code.arch.number <= gpu)
            return true;
    return false;
}

static void warn_uncovered(struct targeting *work, int gpu, const char *why)
{
    const struct rule *rule = rules_enabled(work->input->rules, "uncovered-gpu");
    const bool just_in_time = has_ptx_for(work, gpu) && !links_device_code(work);
    work->plan->misses_wanted_gpu = true;
    if (rule)
        LIST_PUSH(
            &work->plan->warnings,
            (struct change){
                rule->name,
                str_format("%s has no %s for sm_%d%s: %s",
                           unit_name(&work->plan->unit, &work->plan->command),
                           just_in_time ? "machine code" : "code", gpu,
                           just_in_time ? ", only PTX that the driver may fail to compile" : "",
                           why),
                rule->reason, .fix = rule->fix});
}

/* The highest architecture that the toolkit builds and whose machine code the GPU loads, or 0. */
static int loadable_by(const struct targeting *work, int gpu)
{
    int best = 0;
    LIST_EACH (const int, arch, &work->input->toolkit->archs)
        if (code_fits(work->input->table, (struct code){CODE_MACHINE, {.number = *arch}}, gpu))
            best = *arch;
    return best;
}

/* For a GPU that the toolkit cannot make machine code for. */
static void cover_by_ptx(struct targeting *work, const struct rule *rule, int gpu)
{
    const int oldest = work->input->toolkit->archs.at[0];
    if (gpu < oldest || links_device_code(work)) {
        warn_uncovered(work, gpu, targeting_needs(work, gpu));
    } else if (!has_ptx_for(work, gpu)) {
        struct arch from = virtual_for(work, gpu, true);
        if (!from.number)
            LIST_EACH (const int, arch, &work->input->toolkit->archs)
                if (*arch <= gpu)
                    from.number = *arch;
        add(work, rule, gpu, (struct target){.from = from, .code = {CODE_PTX, from}});
    }
}

static const char *why_lost(const struct targeting *work, int gpu)
{
    LIST_EACH (const struct lost_gpu, lost, &work->input->evidence.lost_gpus)
        if (lost->gpu == gpu)
            return lost->why;
    return NULL;
}

static void cover_gpu(struct targeting *work, const struct rule *rule, int gpu)
{
    const bool covered = covers(work, gpu);
    const int number = loadable_by(work, gpu);
    const bool keeps_lto = work->lto && (covered || !work->plan->unit.has_device_source);
    const char *lacking = unit_lacking(work, gpu, keeps_lto);
    if (lacking)
        warn_uncovered(work, gpu,
                       str_format("%s holds none, and nvlink would silently leave its kernels out; "
                                  "rebuild it through nvcc-safe",
                                  lacking));
    else if (covered || !rule)
        work->plan->misses_wanted_gpu |= !covered;
    else if (why_lost(work, gpu))
        warn_uncovered(work, gpu,
                       str_format("it does not compile for that GPU (%s)", why_lost(work, gpu)));
    else if (number)
        add_machine_code(work, rule, gpu, number);
    else
        cover_by_ptx(work, rule, gpu);
}

/* PTX that is ours serves every later GPU, so it must not lack what the unit has for them. */
static void serve_newer_code(struct targeting *work, const struct rule *rule, int highest)
{
    const struct gpus *archs = &work->input->toolkit->archs;
    for (size_t i = 0; i < archs->count; i++) {
        const struct arch arch = {.number = archs->at[i]};
        if (arch.number > highest && targeting_loses_code(work, highest, arch.number)) {
            add(work, rule, 0, (struct target){.from = arch, .code = {CODE_PTX, arch}});
            highest = arch.number;
        }
    }
    if (highest < archs->at[archs->count - 1])
        LIST_PUSH(&work->plan->facts.derivations,
                  (struct derivation){highest, archs->at[archs->count - 1]});
}

/* With no GPU to go by, the result should at least run on later ones. */
static void serve_later_gpus(struct targeting *work)
{
    enum { ANY_GPU = 100000 };
    const struct rule *rule = rules_enabled(work->input->rules, "ensure-ptx");
    const struct arch highest = virtual_for(work, ANY_GPU, true);
    if (!rule || !highest.number || work->input->evidence.additions_failed || work->lto)
        return;
    if (!links_device_code(work)) {
        const bool adds = !has_ptx_for(work, ANY_GPU);
        if (adds)
            add(work, rule, 0, (struct target){.from = highest, .code = {CODE_PTX, highest}});
        if (adds || work->replaced)
            serve_newer_code(work, rule, highest.number);
        return;
    }
    /* A device link keeps no PTX. If we chose the targets, we owe each generation machine code. */
    const struct gpus majors =
        work->replaced ? toolkit_majors(work->input->toolkit) : (struct gpus){0};
    LIST_EACH (const int, gpu, &majors)
        if (*gpu > highest.number && !covers(work, *gpu) && !unit_lacking(work, *gpu, false))
            add_machine_code(work, rule, 0, *gpu);
}

bool targeting_can_spare(const struct targeting *work, struct arch arch)
{
    const struct unit *unit = &work->plan->unit;
    if (!work->wanted.count || work->lto || unit->mode == MODE_VIRTUAL ||
        unit->mode == MODE_CUBIN || !(unit->has_device_source || links_device_code(work)) ||
        !rules_enabled(work->input->rules, "cover-gpu"))
        return false;
    LIST_EACH (const int, gpu, &work->wanted)
        if (code_fits(work->input->table, (struct code){CODE_MACHINE, arch}, *gpu) ||
            !loadable_by(work, *gpu) || why_lost(work, *gpu) || unit_lacking(work, *gpu, false))
            return false;
    return true;
}

void targeting_cover(struct targeting *work)
{
    if (!work->plan->unit.has_device_source && !links_device_code(work))
        return;
    const struct rule *rule = rules_enabled(work->input->rules, "cover-gpu");
    LIST_EACH (const int, gpu, &work->wanted)
        cover_gpu(work, rule, *gpu);
    if (!work->wanted.count && work->input->settings->targets.local)
        serve_later_gpus(work);
}

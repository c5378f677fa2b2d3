#include "wrapper/diagnosis/race_proof.h"

#include "wrapper/base/path.h"
#include "wrapper/ptx/study.h"

#include <string.h>

/* Every pair of accesses is looked at, so a function with more gets no proof. */
enum { MOST_ACCESSES = 512 };

struct accesses {
    const struct study *study;
    struct indices list;
    bool addresses_are_sure; /* they reliably show which lanes access the same address */
};

static const struct ptx_statement *statement_at(const struct study *study, size_t index)
{
    return &study->function->statements.at[index];
}

static bool may_touch_shared(const struct study *study, size_t index)
{
    const enum effect effect = study->effects[index];
    const enum space space = study_space(study, index);
    return (effect == EFFECT_LOAD || effect == EFFECT_STORE || effect == EFFECT_ATOMIC) &&
           (space == SPACE_SHARED || space == SPACE_UNKNOWN);
}

static bool is_plain(const struct study *study, size_t index)
{
    return study->effects[index] != EFFECT_ATOMIC &&
           !(statement_at(study, index)->traits & (PTX_VOLATILE | PTX_ORDERED));
}

/* A shuffle does not order memory accesses, although the study counts it as a barrier. */
static bool is_barrier(const struct ptx_statement *statement)
{
    return statement->op == PTX_BARRIER && !ptx_has(statement, "arrive");
}

enum stop { AT_BARRIERS, AT_FENCES_TOO };

/* For each statement, whether it can run after `start`, which counts too, and before `end`. */
static const uint64_t *reached_from(const struct study *study, size_t start, size_t end,
                                    enum stop stop)
{
    const struct flow_sets sets = flow_sets_new(&study->flow);
    for (size_t i = 0; i < study->flow.count; i++) {
        const struct ptx_statement *statement = statement_at(study, i);
        sets.killed[i] = i == end || is_barrier(statement) ||
                         (stop == AT_FENCES_TOO && statement->op == PTX_FENCE);
    }
    if (start < study->flow.count)
        sets.before[start] = 1;
    flow_spread(&study->flow, &sets);
    return sets.before;
}

/* The size of a scalar in bits, from the opcode's last part, as in "ld.shared.f32". */
static const char *width_of(const struct ptx_statement *statement)
{
    const char *type = strrchr(slice_string(statement->opcode), '.');
    return type && type[1] && !(statement->traits & PTX_VECTOR) ? type + 2 : NULL;
}

static bool may_conflict(const struct accesses *accesses, size_t a, size_t b)
{
    const struct study *study = accesses->study;
    if (study->effects[a] == EFFECT_LOAD && study->effects[b] == EFFECT_LOAD)
        return false;
    const char *width = width_of(statement_at(study, a));
    const lane_set *lanes = study->values.lanes;
    /* The study looks at the first warp, which stands for the others only in these cases. */
    const bool typical = study->values.addresses[a].stride == study->values.addresses[b].stride ||
                         lanes[a] == 1 || lanes[b] == 1;
    if (!accesses->addresses_are_sure || !typical || !width ||
        !str_equal(width, width_of(statement_at(study, b))))
        return true;
    return study_overlap(study, a, b) != OVERLAP_NONE || study_overlap(study, b, a) != OVERLAP_NONE;
}

/*
 * Whether they are of one `a[t] += a[t + n]` between two fences, as `warp-reduction` leaves it. Had
 * the compiler merged steps into it, there would be more loads, or none of a[t].
 */
static bool are_one_fenced_step(const struct study *study, size_t load, size_t store)
{
    size_t start = load;
    while (start && statement_at(study, start)->op != PTX_FENCE)
        start--;
    struct indices step = {0};
    size_t end = start + 1;
    for (; end < study->flow.count && statement_at(study, end)->op != PTX_FENCE; end++)
        if (may_touch_shared(study, end))
            LIST_PUSH(&step, end);
    if (!start || end == study->flow.count || step.count != 3 || step.at[2] != store ||
        study->flow.steps[start].block != study->flow.steps[end].block)
        return false;
    const struct value *addresses = study->values.addresses;
    return study->effects[step.at[0]] == EFFECT_LOAD && study->effects[step.at[1]] == EFFECT_LOAD &&
           load != store &&
           (value_equal(&addresses[step.at[0]], &addresses[store]) ||
            value_equal(&addresses[step.at[1]], &addresses[store]));
}

static bool compiler_may_reorder(const struct accesses *accesses, size_t first)
{
    const struct study *study = accesses->study;
    const uint64_t *follows = reached_from(study, first + 1, NOWHERE, AT_FENCES_TOO);
    LIST_EACH (const size_t, second, &accesses->list)
        if (follows[*second] && (is_plain(study, first) || is_plain(study, *second)) &&
            may_conflict(accesses, first, *second) && !are_one_fenced_step(study, first, *second))
            return true;
    return false;
}

static bool sides_may_conflict(const struct accesses *accesses, size_t branch)
{
    const struct study *study = accesses->study;
    const uint64_t *taken =
        reached_from(study, study->flow.steps[branch].jump, branch, AT_BARRIERS);
    const uint64_t *passed = reached_from(study, branch + 1, branch, AT_BARRIERS);
    LIST_EACH (const size_t, a, &accesses->list)
        LIST_EACH (const size_t, b, &accesses->list)
            if (taken[*a] && !passed[*a] && passed[*b] && !taken[*b] &&
                may_conflict(accesses, *a, *b))
                return true;
    return false;
}

static bool may_split_warp(const struct accesses *accesses, size_t index)
{
    const struct ptx_statement *statement = statement_at(accesses->study, index);
    if (statement->op != PTX_BRANCH || !statement->guard.size || ptx_has(statement, "uni"))
        return false;
    const struct value guard =
        values_operand(&accesses->study->values, ptx_operand_base(statement->guard));
    return value_varies(&guard) || !accesses->addresses_are_sure;
}

static bool keeps_order(const struct accesses *accesses, bool spans_calls)
{
    const struct study *study = accesses->study;
    if (accesses->list.count > MOST_ACCESSES || study->flow.jumps_anywhere)
        return false;
    bool kept = true;
    const struct mem_mark mark = mem_mark();
    LIST_EACH (const size_t, index, &accesses->list) {
        /* As in `counts[bin]++`, where two lanes with the same bin lose a count. */
        const bool scatters = study->effects[*index] == EFFECT_STORE &&
                              study->values.addresses[*index].from_data &&
                              study->function->is_kernel;
        kept = kept && !scatters && !(spans_calls && is_plain(study, *index)) &&
               !compiler_may_reorder(accesses, *index);
        mem_release(mark);
    }
    for (size_t i = 0; kept && accesses->list.count && i < study->flow.count; i++) {
        kept = !may_split_warp(accesses, i) || !sides_may_conflict(accesses, i);
        mem_release(mark);
    }
    return kept;
}

/* The study takes each warp for one row of its block, and each symbol for an array of its own. */
static bool addresses_are_sure(const struct text *ptx, const struct ptx_function *function)
{
    static const char dynamic[] = ".extern .shared";
    const char *first = strstr(text_string(ptx), dynamic);
    LIST_EACH (const struct ptx_statement, statement, &function->statements)
        if (slice_among(statement->operands[1], "%tid.y %tid.z"))
            return false;
    return !first || !strstr(first + 1, dynamic);
}

static bool is_place(const struct ptx_module *module, const struct ptx_location *location,
                     const char *place)
{
    LIST_EACH (const struct ptx_file, file, &module->files)
        if (file->number == location->file)
            return str_equal(
                path_name(place),
                str_format("%s:%u", path_name(slice_string(file->path)), location->line));
    return false;
}

/* Marks the accesses that stem from that line, also through an inlined call. Returns whether there
 * are any. */
static bool mark_place(const struct ptx_module *module, const struct study *study,
                       const char *place, bool *marked)
{
    const struct ptx_function *function = study->function;
    const struct ptx_location *const end = function->locations.at + function->locations.count;
    bool found = false;
    LIST_EACH (const struct ptx_location, location, &function->locations) {
        const struct ptx_location *next = location;
        while (next < end && next->first == location->first)
            next++;
        const size_t stop = next < end ? next->first : study->flow.count;
        for (size_t i = location->first; i < stop; i++)
            if (may_touch_shared(study, i) && is_place(module, location, place))
                found = marked[i] = true;
    }
    return found;
}

struct member {
    const struct study *study;
    bool *racing; /* by statement */
};
struct family LIST(struct member);

static void family_add(struct family *family, struct studies *studies,
                       const struct ptx_function *function)
{
    LIST_EACH (const struct member, member, family)
        if (member->study->function == function)
            return;
    LIST_PUSH(family, (struct member){studies_get(studies, function),
                                      mem_alloc(function->statements.count * sizeof(bool))});
}

/* The function and all that it calls. Empty if one calls through a pointer. */
static struct family family_of(struct studies *studies, const struct ptx_module *module,
                               size_t first)
{
    struct family family = {0};
    family_add(&family, studies, &module->functions.at[first]);
    for (size_t i = 0; i < family.count; i++) {
        const struct ptx_function *function = family.at[i].study->function;
        LIST_EACH (const struct ptx_statement, statement, &function->statements) {
            if (statement->op != PTX_CALL)
                continue;
            if (slice_starts(callee_of(statement), "%"))
                return (struct family){0};
            const size_t callee = calls_find(&studies->calls, callee_of(statement));
            if (callee != NOWHERE)
                family_add(&family, studies, &module->functions.at[callee]);
        }
    }
    return family;
}

static bool mark_places(const struct ptx_module *module, const struct family *family,
                        const struct words *places)
{
    WORDS_EACH (place, places) {
        bool found = false;
        LIST_EACH (const struct member, member, family)
            found = mark_place(module, member->study, *place, member->racing) || found;
        if (!found)
            return false;
    }
    return places->count > 0;
}

bool race_is_ordered(const struct text *ptx, const char *function, const struct words *places,
                     bool spans_functions)
{
    struct ptx_module module;
    if (!ptx_parse(&module, ptx))
        return false;
    struct studies studies = studies_of(&module);
    const size_t first = calls_find(&studies.calls, slice_of(function));
    const struct family family =
        first == NOWHERE ? (struct family){0} : family_of(&studies, &module, first);
    const bool by_line = mark_places(&module, &family, places);
    struct LIST(struct accesses) all = {0};
    LIST_EACH (const struct member, member, &family) {
        struct accesses accesses = {
            member->study, .addresses_are_sure = addresses_are_sure(ptx, member->study->function)};
        for (size_t i = 0; i < member->study->flow.count; i++)
            if (by_line ? member->racing[i] : may_touch_shared(member->study, i))
                LIST_PUSH(&accesses.list, i);
        if (accesses.list.count)
            LIST_PUSH(&all, accesses);
    }
    LIST_EACH (const struct accesses, accesses, &all)
        if (!keeps_order(accesses,
                         spans_functions || all.count > 1 || !accesses->study->function->is_kernel))
            return false;
    return all.count > 0;
}

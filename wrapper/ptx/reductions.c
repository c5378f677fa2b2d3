/*
 * The compiler may have merged the steps' stores, but their loads remain. Those lie at several
 * powers of two from a store, or at a distance that a loop halves, with no barrier between.
 *
 * Takes:  a[t] += a[t + 16]; a[t] += a[t + 8];
 * Leaves: a[t] += a[t + 16]; __syncwarp(); a[t] += a[t + 8];
 */
#include "wrapper/ptx/reductions.h"

#include "wrapper/ptx/exchanges.h"

/* What the loads that no barrier separates from one store look like. */
struct tree {
    uint64_t distances; /* in elements, each a power of two up to WARP_LANES */
    bool lanes_meet;    /* surely, for one of them */
    bool halves;
};

struct search {
    const struct study *study;
    enum reduction_evidence evidence;
    struct tree *trees; /* by statement */
    bool *is_step;
};

static bool is_plain(const struct ptx_statement *statement, enum ptx_op op)
{
    return statement->op == op && !(statement->traits & (PTX_VOLATILE | PTX_ORDERED | PTX_PRIVATE));
}

bool ptx_may_reduce(const struct ptx_function *function, enum reduction_evidence evidence)
{
    size_t loads = 0;
    bool stores = false;
    LIST_EACH (const struct ptx_statement, statement, &function->statements) {
        const bool counts = evidence == REDUCTION_LIKELY || (statement->traits & PTX_SHARED);
        loads += counts && is_plain(statement, PTX_LD) && !ptx_has(statement, "nc");
        stores |= counts && is_plain(statement, PTX_ST);
    }
    return stores && loads > 1;
}

static uint64_t lowest_bit(uint64_t number)
{
    return number & (0 - number);
}

/* The bytes from one lane's element to the next. An unknown term is odd, so its factor shows. */
static uint64_t element_size(const struct value *address)
{
    return address->stride ? address->stride : lowest_bit(address->varying);
}

/* In elements, or 0 unless it is a power of two that a warp's step can have. */
static uint64_t distance_of(const struct value *load, const struct value *store)
{
    const uint64_t size = element_size(store);
    if (!size || load->stride != store->stride || load->varying != store->varying ||
        load->uniform != store->uniform)
        return 0;
    const uint64_t ahead = load->offset - store->offset;
    const uint64_t bytes = (int64_t)ahead < 0 ? 0 - ahead : ahead;
    const uint64_t elements = bytes ? bytes / size : load->flip ^ store->flip;
    return bytes % size || elements > WARP_LANES || (elements & (elements - 1)) ? 0 : elements;
}

/* As in a[t] += a[t + gap], where neighbouring lanes have neighbouring elements. */
static bool is_at_halving_distance(const struct study *study, size_t load, size_t store)
{
    enum { WIDEST_ELEMENT = 32 };
    const struct value *read = &study->values.addresses[load];
    const struct value *written = &study->values.addresses[store];
    const bool shared = study_space(study, store) == SPACE_SHARED;
    const uint64_t size = shared || !study->function->is_kernel ? element_size(written) : 0;
    /* The distance counts single elements, and not rows of them or parts of one. */
    const uint64_t term = (read->uniform - written->uniform) | (read->varying - written->varying);
    return read->from_halving && !written->from_halving && study->flow.steps[load].in_loop &&
           size && size <= WIDEST_ELEMENT && lowest_bit(term) == lowest_bit(size) &&
           study_overlap(study, store, load) == OVERLAP_UNKNOWN;
}

/* What one load adds to a store's tree. */
static struct tree branch_of(const struct study *study, size_t load, size_t store)
{
    const struct ptx_statement *statements = study->function->statements.at;
    const struct value *read = &study->values.addresses[load];
    const struct value *written = &study->values.addresses[store];
    if (read->root != written->root || !is_plain(&statements[load], PTX_LD) ||
        !is_plain(&statements[store], PTX_ST))
        return (struct tree){0};
    const uint64_t distance = distance_of(read, written);
    return (struct tree){distance, distance && study_overlap(study, store, load) == OVERLAP_SURE,
                         is_at_halving_distance(study, load, store)};
}

static bool is_reduction(const struct search *search, size_t store)
{
    enum { FIRST_IN_WARP = WARP_LANES / 2 };
    const struct study *study = search->study;
    const struct tree *tree = &search->trees[store];
    const int steps = __builtin_popcountll(tree->distances);
    const bool spans_warp = (tree->distances & FIRST_IN_WARP) && steps > 1;
    const bool shared = study_space(study, store) == SPACE_SHARED;
    if (search->evidence == REDUCTION_SURE)
        return shared && tree->lanes_meet && spans_warp;
    if (tree->lanes_meet)
        return shared ? steps > 1 : spans_warp;
    /* Nothing says which lane has which element, as in a function that was not inlined. */
    const bool lanes_unknown =
        study->values.addresses[store].varying && (shared || !study->function->is_kernel);
    return tree->halves || (lanes_unknown && spans_warp);
}

static void grow_tree(void *context, size_t load, size_t store)
{
    struct search *search = context;
    const struct tree branch = branch_of(search->study, load, store);
    struct tree *tree = &search->trees[store];
    tree->distances |= branch.distances;
    tree->lanes_meet |= branch.lanes_meet;
    tree->halves |= branch.halves;
}

/* In one round of a loop a step's load comes before its store. Only the next round can go wrong. */
static void grow_tree_from_earlier_load(void *context, size_t load, size_t store)
{
    struct search *search = context;
    const bool halves = search->trees[store].halves;
    grow_tree(context, load, store);
    search->trees[store].halves = halves;
}

static void mark_step(void *context, size_t load, size_t store)
{
    struct search *search = context;
    if (!is_reduction(search, store))
        return;
    const struct tree branch = branch_of(search->study, load, store);
    search->is_step[store] = true;
    search->is_step[load] |= branch.distances || branch.halves;
}

struct indices reduction_find(const struct study *study, enum reduction_evidence evidence)
{
    const size_t count = study->flow.count;
    struct search search = {study, evidence, mem_alloc(count * sizeof *search.trees),
                            mem_alloc(count * sizeof *search.is_step)};
    exchange_visit_pairs(study, EFFECT_STORE, grow_tree, &search);
    exchange_visit_pairs(study, EFFECT_LOAD, grow_tree_from_earlier_load, &search);
    bool any = false;
    for (size_t i = 0; i < count; i++)
        any |= study->effects[i] == EFFECT_STORE && is_reduction(&search, i);
    struct indices steps = {0};
    if (!any)
        return steps;
    exchange_visit_pairs(study, EFFECT_STORE, mark_step, &search);
    exchange_visit_pairs(study, EFFECT_LOAD, mark_step, &search);
    for (size_t i = 0; i < count; i++)
        if (search.is_step[i])
            LIST_PUSH(&steps, i);
    return steps;
}

/*
 * Finds the loops that may go round until another thread changes memory, which lock-step would
 * hang if that thread is a lane of the same warp. In doubt, a loop counts as such a wait.
 *
 *     while (atomicCAS(lock, 0, 1)) {}                    waits
 *     for (int s = 16; s; s /= 2) v[t] += v[t + s];       does not, as no load decides when it ends
 */
#ifndef NVCC_SAFE_NVRTC_WAITS_H
#define NVCC_SAFE_NVRTC_WAITS_H

#include "statements.h"

/* Registers go by a hash of their names. Two that share one can only make more loops count. */
enum { REGISTER_SLOTS = 1 << 14 };

/* Loops that overlap or nest are taken as one. */
struct loop {
    const struct statement *first, *last;
    bool calls_may_poll;
    bool has_fence;              /* so the compiler repeats plain loads too */
    bool polled[REGISTER_SLOTS]; /* the registers that depend on what another thread wrote */
    bool polled_memory;          /* such a value was stored, as into a variable on the stack */
    bool changed;
};

static bool starts_function(const struct statement *statement)
{
    return statement->kind == DIRECTIVE &&
           (span_contains(statement->whole, ".entry") || span_contains(statement->whole, ".func"));
}

static bool polls(const struct statement *statement)
{
    return is(statement, "atom suld mbarrier") ||
           (is(statement, "ld") && has(statement, "volatile relaxed acquire cv cg"));
}

static bool is_label(const struct statement *statement, struct span name)
{
    return statement->kind == LABEL && span_equal(statement->name, name);
}

/* The label of a branch that may go backwards, or NULL. A computed branch may go anywhere. */
static const struct statement *label_behind(const struct statement *branch,
                                            const struct statement *function)
{
    if (is(branch, "brx"))
        return function;
    for (const struct statement *at = is(branch, "bra") ? branch : function; at > function;)
        if (is_label(--at, branch->operands))
            return at;
    return NULL;
}

/* Takes the next name off the operands. False after the last. */
static bool take_register(struct span *rest, size_t *slot)
{
    struct span name = {0};
    while (rest->size && (!name.size || strchr("0123456789", *name.at)))
        name = span_take(rest, BLANKS ",|!+-[]{}()");
    size_t hash = 0;
    for (size_t i = 0; i < name.size; i++)
        hash = hash * 31 + (unsigned char)name.at[i];
    *slot = hash % REGISTER_SLOTS;
    return name.size && !strchr("0123456789", *name.at);
}

static bool any_polled(const struct loop *loop, struct span registers)
{
    for (size_t slot; take_register(&registers, &slot);)
        if (loop->polled[slot])
            return true;
    return false;
}

static void mark(struct loop *loop, bool *flag)
{
    loop->changed |= !*flag;
    *flag = true;
}

static bool is_copied(const struct loop *loop, struct span from, struct span to)
{
    for (const struct statement *at = loop->first; at <= loop->last; at++)
        if (is(at, "mov") && span_equal(operand(at, 0), to) && span_equal(operand(at, 1), from))
            return true;
    return false;
}

/* `do { seen = old; old = atomicCAS(p, seen, f(seen)); } while (old != seen);` waits for nobody. */
static bool tests_own_update(const struct loop *loop, const struct statement *test)
{
    const struct span a = operand(test, 1);
    const struct span b = operand(test, 2);
    for (const struct statement *at = loop->first; is(test, "setp") && at < test; at++) {
        if (!is(at, "atom") || !has(at, "cas"))
            continue;
        const struct span result = operand(at, 0);
        const struct span expected = operand(at, 2);
        if ((span_equal(a, result) && span_equal(b, expected)) ||
            (span_equal(b, result) && span_equal(a, expected)))
            return is_copied(loop, result, expected);
    }
    return false;
}

static bool gives_polled_value(const struct loop *loop, const struct statement *statement)
{
    if (polls(statement) || (is(statement, "call") && loop->calls_may_poll))
        return true;
    if (is(statement, "ld") && !has(statement, "param const local") && loop->has_fence)
        return true;
    if (is(statement, "ld") && !has(statement, "global const") && loop->polled_memory)
        return true;
    return any_polled(loop, statement->operands) && !tests_own_update(loop, statement);
}

static void mark_result(struct loop *loop, const struct statement *statement)
{
    if (is(statement, "st call") && !has(statement, "global volatile"))
        mark(loop, &loop->polled_memory);
    struct span result = operand(statement, 0);
    for (size_t slot; result.size && *result.at != '[' && take_register(&result, &slot);)
        mark(loop, &loop->polled[slot]);
}

/* Spreads the marks once. Returns whether a polled value decides that the loop goes on or ends. */
static bool is_steered_by_poll(struct loop *loop)
{
    /* Up to here, a polled value decides whether the statements run at all. */
    const struct statement *steered_end = loop->first;
    for (const struct statement *at = loop->first; at <= loop->last; at++) {
        if (at->kind != INSTRUCTION)
            continue;
        const bool steered = at < steered_end || any_polled(loop, at->guard);
        if (is(at, "bra brx ret exit")) {
            const struct statement *label = at;
            while (steered && label <= loop->last && !is_label(label, at->operands))
                label++;
            if (label > loop->last || (is(at, "brx") && any_polled(loop, at->operands)))
                return true;
            steered_end = label > steered_end ? label : steered_end;
        } else if (steered || gives_polled_value(loop, at)) {
            mark_result(loop, at);
        }
    }
    return false;
}

static bool loop_may_wait(struct loop *loop)
{
    for (const struct statement *at = loop->first; at <= loop->last; at++)
        loop->has_fence |= is(at, "membar fence nanosleep");
    do {
        loop->changed = false;
        if (is_steered_by_poll(loop))
            return true;
    } while (loop->changed);
    return false;
}

static bool is_unknown_function(const struct statement *statement)
{
    static const char *const known[] = {" vprintf", " malloc", " free", " __assertfail"};
    if (!starts_function(statement) || !span_is(statement->name, "extern"))
        return false;
    for (size_t i = 0; i < sizeof known / sizeof *known; i++)
        if (span_contains(statement->whole, known[i]))
            return false;
    return true;
}

static bool some_callee_may_poll(const struct statements *list)
{
    bool in_callee = false;
    for (const struct statement *at = list->at; at < list->at + list->count; at++) {
        if (starts_function(at))
            in_callee = !span_contains(at->whole, ".entry");
        if (is_unknown_function(at) || (in_callee && polls(at)))
            return true;
    }
    return false;
}

/* Goes from the function's end to its start, so that each loop is met at its last branch. */
static bool mark_waits_in(struct statement *function, struct statement *end, bool calls_may_poll)
{
    bool found = false;
    for (struct statement *last = end; last-- > function;) {
        const struct statement *first = label_behind(last, function);
        if (!first)
            continue;
        for (const struct statement *at = last; at > first; at--) {
            const struct statement *label = label_behind(at, function);
            first = label && label < first ? label : first;
        }
        struct loop loop = {.first = first, .last = last, .calls_may_poll = calls_may_poll};
        const bool waits = loop_may_wait(&loop);
        for (; last > first; last--)
            last->waits = waits;
        found |= waits;
    }
    return found;
}

/* Sets `waits` in the statements of such loops. Returns whether there are any. */
static bool mark_waits(const struct statements *list)
{
    if (!list->count)
        return false;
    const bool calls_may_poll = some_callee_may_poll(list);
    bool found = false;
    size_t start = 0;
    for (size_t i = 1; i <= list->count; i++) {
        if (i < list->count && !starts_function(&list->at[i]))
            continue;
        found |= mark_waits_in(&list->at[start], &list->at[i], calls_may_poll);
        start = i;
    }
    return found;
}

#endif

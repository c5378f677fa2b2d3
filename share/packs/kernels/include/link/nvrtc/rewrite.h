/* Rewrites PTX: always the shuffles and votes that lack .sync, and on request for Pascal. */
#ifndef NVCC_SAFE_NVRTC_REWRITE_H
#define NVCC_SAFE_NVRTC_REWRITE_H

#include "pascal.h"

/* Each of these writes a block that lacks its last semicolon and brace. */

static void add_guard(struct buffer *out, const struct statement *statement)
{
    if (statement->guard.size)
        buffer_add(out, "@%.*s ", PRINTED(statement->guard));
}

/* The old instruction acted on the lanes that ran it, which leaves out those with a false guard. */
static void add_with_sync(struct buffer *out, const struct statement *statement)
{
    buffer_add(out, "{ .reg .b32 %%lanes; activemask.b32 %%lanes; ");
    if (statement->guard.size)
        buffer_add(out, "vote.sync.ballot.b32 %%lanes, %.*s, %%lanes; ", PRINTED(statement->guard));
    add_guard(out, statement);
    buffer_add(out, "%.*s.sync.%.*s %.*s, %%lanes", PRINTED(statement->name),
               PRINTED(statement->modifiers), PRINTED(statement->operands));
}

/* bmsk and szext take a position or width modulo 32, or stop at 32. bfi and bfe need that done. */
static void add_limited(struct buffer *out, const struct statement *statement, const char *into,
                        int number)
{
    const bool wraps = has(statement, "wrap");
    buffer_add(out, ".reg .b32 %s; %s %s, %.*s, %d; ", into, wraps ? "and.b32" : "min.u32", into,
               PRINTED(operand(statement, number)), wraps ? 31 : 32);
}

static void add_as_bit_field(struct buffer *out, const struct statement *statement)
{
    buffer_add(out, "{ ");
    add_limited(out, statement, "%width", 2);
    if (is(statement, "bmsk"))
        add_limited(out, statement, "%from", 1);
    add_guard(out, statement);
    if (is(statement, "bmsk"))
        buffer_add(out, "bfi.b32 %.*s, 0xffffffff, 0, %%from, %%width",
                   PRINTED(operand(statement, 0)));
    else
        buffer_add(out, "bfe.%s %.*s, %.*s, 0, %%width", has(statement, "s32") ? "s32" : "u32",
                   PRINTED(operand(statement, 0)), PRINTED(operand(statement, 1)));
}

/* It is 1 - 2 / (exp(2x) + 1), or x itself below 1/64. Both are closer than tanh.approx must be. */
static void add_tanh(struct buffer *out, const struct statement *statement)
{
    buffer_add(out,
               "{ .reg .f32 %%given, %%size, %%tanh; .reg .pred %%tiny; mov.f32 %%given, %.*s; "
               "mul.f32 %%tanh, %%given, 0f4038AA3B; ex2.approx.ftz.f32 %%tanh, %%tanh; "
               "add.f32 %%tanh, %%tanh, 0f3F800000; rcp.approx.ftz.f32 %%tanh, %%tanh; "
               "fma.rn.f32 %%tanh, %%tanh, 0fC0000000, 0f3F800000; abs.f32 %%size, %%given; "
               "setp.lt.f32 %%tiny, %%size, 0f3C800000; ",
               PRINTED(operand(statement, 1)));
    add_guard(out, statement);
    buffer_add(out, "selp.f32 %.*s, %%given, %%tanh, %%tiny", PRINTED(operand(statement, 0)));
}

static bool is_target(const struct statement *statement)
{
    return statement->kind == DIRECTIVE && span_is(statement->name, "target");
}

static int pascal_target(const struct statements *list)
{
    for (const struct statement *at = list->at; at < list->at + list->count; at++)
        if (is(at, "dp2a dp4a"))
            return 61;
    return 60;
}

/* Returns the new text, which the caller frees, or NULL if memory ran out. */
static char *rewrite(const char *ptx, const struct statements *list, bool for_pascal)
{
    struct buffer out = {0};
    const char *copied = ptx;
    for (const struct statement *at = list->at; at < list->at + list->count; at++) {
        if (for_pascal && is_target(at)) {
            const struct span target = operand(at, 0);
            buffer_add(&out, "%.*ssm_%d", PRINTED(span_between(copied, target.at)),
                       pascal_target(list));
            copied = target.at + target.size;
        }
        if (for_pascal && is_relaxed_atomic(at)) {
            const char *word = strstr(at->name.at, ".relaxed");
            buffer_add(&out, "%.*s", PRINTED(span_between(copied, word)));
            copied = word + strlen(".relaxed");
        }
        if (!is_old_warp_instruction(at) && !(for_pascal && has_older_form(at)))
            continue;
        buffer_add(&out, "%.*s", PRINTED(span_between(copied, at->whole.at)));
        if (is_old_warp_instruction(at))
            add_with_sync(&out, at);
        else if (is(at, "tanh"))
            add_tanh(&out, at);
        else
            add_as_bit_field(&out, at);
        buffer_add(&out, "; }");
        copied = at->whole.at + at->whole.size;
        copied += *copied == ';';
    }
    buffer_add(&out, "%s", copied);
    if (!out.failed)
        return out.data;
    free(out.data);
    return NULL;
}

#endif

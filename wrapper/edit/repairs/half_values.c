/*
 * Old code that keeps a half's bits in a short still compiles beside today's cuda_fp16.h, whose
 * half converts to and from a short by value. That shows as two conversions in a row.
 *
 * Takes:  unsigned short bits = __float2half_rn(x);
 * Leaves: __half value = __float2half_rn(x);
 */
#include "wrapper/edit/repairs/repairs.h"

/* Nothing but a few moves lies between the two. */
enum { FARTHEST = 4 };

static bool is_followed_by(const struct ptx_function *function, size_t first, const char *opcodes)
{
    const struct slice result = function->statements.at[first].operands[0];
    for (size_t i = first + 1; i < function->statements.count && i <= first + FARTHEST; i++) {
        const struct ptx_statement *next = &function->statements.at[i];
        if (slice_among(next->opcode, opcodes) && slice_equal(next->operands[1], result))
            return true;
    }
    return false;
}

static const char *call_misread(const struct ptx_function *function, size_t index)
{
    const struct slice opcode = function->statements.at[index].opcode;
    if (slice_is(opcode, "cvt.rn.f16.f32") &&
        is_followed_by(function, index, "cvt.rzi.u16.f16 cvt.rzi.s16.f16"))
        return "__float2half_rn";
    if (slice_among(opcode, "cvt.rn.f16.u16 cvt.rn.f16.s16") &&
        is_followed_by(function, index, "cvt.f32.f16"))
        return "__half2float";
    return NULL;
}

static bool converts_on_purpose(const struct source *source)
{
    const struct words names =
        WORDS("__short2half*", "__ushort2half*", "__half2short*", "__half2ushort*");
    WORDS_EACH (name, &names)
        if (source_mentions(source, *name))
            return true;
    return false;
}

void warn_of_half_values(struct edit_subject *subject, struct results *results)
{
    if (subject->facts->modern)
        return;
    LIST_EACH (const struct ptx_function, function, &subject->module.functions) {
        for (size_t i = 0; i < function->statements.count; i++) {
            const char *call =
                function->statements.at[i].op == PTX_CVT ? call_misread(function, i) : NULL;
            if (!call)
                continue;
            if (source_mentions(&subject->source, call) && !converts_on_purpose(&subject->source))
                results_warn(results, RULE_HALF_AS_VALUE,
                             subject_place(subject, (struct spot){function, i}),
                             str_format("%s uses %s with a short, which no longer holds the bits",
                                        subject_function_name(subject, function), call));
            return;
        }
    }
}

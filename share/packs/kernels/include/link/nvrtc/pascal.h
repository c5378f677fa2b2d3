/* Says whether PTX will assemble for Pascal. Only what is listed here counts as Pascal's, so that
 * the instructions of a later NVRTC are never taken for old ones. The source is the PTX manual. */
#ifndef NVCC_SAFE_NVRTC_PASCAL_H
#define NVCC_SAFE_NVRTC_PASCAL_H

#include "statements.h"

static const char pascal_directives[] =
    "version target address_size visible extern weak common entry func param reg local shared "
    "global const pragma loc file section b8 b16 b32 b64 maxntid reqntid minnctapersm maxnreg "
    "noreturn callprototype calltargets branchtargets";

static const char pascal_instructions[] =
    "mov ld st add mul mad fma setp bra cvt cvta sub and or xor not shl shr selp ret call abs "
    "activemask addc atom bar barrier bfe bfi bfind brev brkpt brx clz cnot copysign cos div dp2a "
    "dp4a ex2 exit fns isspacep ldu lg2 lop3 mad24 madc max membar min mul24 neg pmevent popc "
    "prefetch prefetchu prmt rcp red rem rsqrt sad set shf shfl sin slct sqrt subc suld sured sust "
    "testp tex tld4 trap vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2 vavrg4 vmad vmax "
    "vmax2 vmax4 vmin vmin2 vmin4 vote vset vset2 vset4 vshl vshr vsub vsub2 vsub4";

static const char pascal_modifiers[] =
    "u32 s32 b32 f32 u64 s64 b64 f64 u16 s16 b16 u8 s8 b8 pred f16 f16x2 v2 v4 global shared local "
    "param const to volatile nc ca cg cs lu cv wb wt L1 L2 lo hi wide cc sat ftz approx full rn rz "
    "rm rp rni rzi rmi rpi eq ne lt le gt ge ls hs equ neu ltu leu gtu geu num nan and or xor add "
    "inc dec min max cas exch popc uni sync aligned arrive red warp cta gl gpu sys up down bfly "
    "idx any all ballot l r wrap clamp shiftamt f4e b4e rc8 ecl ecr rc16 po shr7 shr15 finite "
    "infinite number notanumber normal subnormal 1d 2d 3d a1d a2d cube acube level grad g b a p "
    "trap zero";

/* The rewriter has an older form for each of these. */
static bool has_older_form(const struct statement *statement)
{
    return is(statement, "bmsk szext") || (is(statement, "tanh") && has(statement, "f32"));
}

/* That is what an atomic is by default, so the rewriter leaves the word out. */
static bool is_relaxed_atomic(const struct statement *statement)
{
    return is(statement, "atom red") && has(statement, "relaxed");
}

/* Each of its words is old, but they came to be used together later. */
static bool is_newer_combination(const struct statement *statement)
{
    if (is(statement, "atom red"))
        return has(statement, "b16 f16 v2 v4");
    if (is(statement, "cvt"))
        return has(statement, "f16x2");
    if (is(statement, "add sub mul fma") && has(statement, "f16"))
        return has(statement, "f32");
    if (has(statement, "f16 f16x2"))
        return !is(statement, "add sub mul fma neg abs set setp tex");
    if (is(statement, "min max"))
        return operand(statement, 3).size;
    if (is(statement, "cvta isspacep"))
        return has(statement, "param");
    return has(statement, "v4") && has(statement, "u64 s64 b64 f64");
}

static bool names_newer_register(struct span operands)
{
    static const char *const starts[] = {"%cluster",   "%ncluster",      "%is_explicit",
                                         "%aggr_smem", "%reserved_smem", "%current_graph"};
    for (size_t i = 0; i < sizeof starts / sizeof *starts; i++)
        if (span_contains(operands, starts[i]))
            return true;
    return false;
}

static bool pascal_has(const struct statement *statement)
{
    if (statement->kind == LABEL || has_older_form(statement))
        return true;
    if (statement->kind == DIRECTIVE)
        return span_among(statement->name, pascal_directives) &&
               !span_contains(statement->whole, ".b128") &&
               !span_contains(statement->whole, ".unified");
    for (struct span rest = statement->modifiers; rest.size;) {
        const struct span modifier = span_take(&rest, ".");
        if (!span_among(modifier, pascal_modifiers) &&
            !(is_relaxed_atomic(statement) && span_is(modifier, "relaxed")))
            return false;
    }
    return is(statement, pascal_instructions) && !is_newer_combination(statement) &&
           !names_newer_register(statement->operands);
}

/* At least the bytes that `.param .align 8 .b8 name[24]` or `.param .u32 name` takes up. */
static size_t parameter_size(struct span declaration)
{
    enum { PADDING = 16 };
    (void)span_take(&declaration, "[");
    return (size_t)span_number(declaration) + PADDING;
}

/* The first statement that Pascal lacks, or NULL. */
static const struct statement *first_beyond_pascal(const struct statements *list)
{
    enum { PARAMETER_LIMIT = 4096 };
    size_t parameters = 0;
    bool in_kernel_head = false;
    for (const struct statement *at = list->at; at < list->at + list->count; at++) {
        if (at->kind == DIRECTIVE && span_contains(at->whole, ".entry")) {
            in_kernel_head = true;
            parameters = 0;
        } else if (at->kind != DIRECTIVE || !span_is(at->name, "param")) {
            in_kernel_head = false;
        } else if (in_kernel_head) {
            parameters += parameter_size(at->whole);
        }
        if (parameters > PARAMETER_LIMIT || !pascal_has(at))
            return at;
    }
    return NULL;
}

#endif

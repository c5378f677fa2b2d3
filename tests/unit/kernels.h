/* Small kernels in PTX, for the tests of the edits. */
#ifndef NVCC_SAFE_TEST_KERNELS_H
#define NVCC_SAFE_TEST_KERNELS_H

#include "tests/unit/check.h"
#include "tests/unit/subjects.h"

static inline struct bench *source_bench(const char *rules, const char *code)
{
    const struct text source = text_of(code);
    return bench_new(rules, &source);
}

static inline const char *found_in(struct bench *bench, enum edit_input input)
{
    struct findings findings;
    (void)bench_edit(bench, input, &findings);
    return findings_print(&findings);
}

/* %t is the thread's number, and %s, %g and %h the addresses of its elements in three arrays. */
static inline const char *kernel(const char *name, const char *body)
{
    return str_format(".visible .entry %s(.param .u64 a, .param .u64 b)\n{\nld.param.u64 %%a, "
                      "[a];\nld.param.u64 %%b, [b];\n"
                      "mov.u32 %%t, %%tid.x;\nshl.b32 %%o, %%t, 2;\nmov.u32 %%tile, tile;\nadd.s32 "
                      "%%s, %%tile, %%o;\n"
                      "add.s64 %%g, %%a, %%o;\nadd.s64 %%h, %%b, %%o;\n.loc 1 3 1\n%s\nret;\n}\n",
                      name, body);
}

static inline struct bench *module_bench(const char *rules, const char *source,
                                         const char *functions)
{
    struct bench *bench = source_bench(rules, source);
    const struct text ptx = text_of(
        str_format(".version 8.0\n.target sm_75\n%s.file 1 \"/project/k.cu\"\n", functions));
    assert_true(bench_set_ptx(bench, &ptx));
    return bench;
}

static inline struct bench *ptx_bench(const char *rules, const char *body)
{
    return module_bench(rules, "x", kernel("k", body));
}

#define EXCHANGE "st.volatile.shared.u32 [%s], %t;\nld.volatile.shared.u32 %v, [%s+64];\n"
#define SPIN "L: atom.global.cas.b32 %r, [%a], 0, 1;\nsetp.ne.s32 %p, %r, 0;\n@%p bra L;\n"
#define WAIT "W: ld.volatile.global.u32 %r, [%a];\nsetp.eq.s32 %p, %r, 0;\n@%p bra W;\n"

#endif

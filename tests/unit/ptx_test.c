#include "tests/unit/check.h"
#include "tests/unit/subjects.h"
#include "wrapper/edit/retarget.h"

#define DATA "st.global.u32 [%rd1], 1;\n"
#define FLAG "st.volatile.global.u32 [%rd2], 1;\n"

static struct text kernel(const char *body)
{
    return text_of(
        str_format(".version 8.0\n.target sm_75, debug\n.address_size 64\n"
                   ".file 1 \"a;{.cu\"\n.global .u32 table[2] = {1, 2};\n"
                   ".extern .func (.param .b32 r) f(.param .b32 a);\n"
                   ".visible .entry k(.param .u64 a, .param .u64 b)\n.maxntid 1, 1, 1\n{\n"
                   ".reg .b64 %%rd<9>;\n.loc 1 2 3\n"
                   "ld.param.u64 %%rd1, [a];\nld.param.u64 %%rd2, [b];\n%sret;\n}\n"
                   ".section .debug_info { .b8 1, 2 }\n",
                   body));
}

static struct ptx_function parse_kernel(const struct text *text)
{
    struct ptx_module module;
    assert_true(ptx_parse(&module, text));
    assert_int_equal(module.functions.count, 1);
    return module.functions.at[0];
}

TEST(comments_strings_and_blocks_do_not_mislead)
{
    const struct text text =
        kernel("// " FLAG "/* " FLAG " } */ .pragma \"x;\";\n"
               "{ .reg .pred p; L: @!p st.shared::cta.v2.u32 [%rd1+4], {%r1, %r2}; }\n");
    const struct ptx_function function = parse_kernel(&text);
    assert_int_equal(function.statements.count, 5);
    const struct ptx_statement *store = &function.statements.at[3];
    assert_true(function.statements.at[2].op == PTX_LABEL && ptx_is(store, "st") &&
                ptx_has(store, "shared"));
    assert_string_equal(slice_string(store->guard), "!p");
    assert_string_equal(slice_string(store->operands[1]), "{%r1, %r2}");
}

TEST(what_is_not_understood_is_refused)
{
    const struct words texts =
        WORDS("", "BC\xc0\xde", ".version 8.0\n", ".version 8.0\n.target sm_75\n/* open",
              ".version 8.0\n.target sm_75\n.entry k() { ret;");
    WORDS_EACH (each, &texts) {
        const struct text text = text_of(*each);
        assert_false(ptx_parse(&(struct ptx_module){0}, &text));
    }
}

static struct bench *bench_of(const char *rules, const struct text *ptx)
{
    struct bench *bench = bench_new(rules, &(struct text){0});
    assert_true(bench_set_ptx(bench, ptx));
    return bench;
}

/* With `legacy` on, every volatile store that follows a write gets one. */
static struct replacements all_fences(const struct text *ptx)
{
    struct bench *bench = bench_of(RULE_MISSING_FENCE, ptx);
    bench->facts.forced = true;
    return edits_run(&bench->subject, READS_PTX).replacements;
}

static bool publishes_unfenced(const struct text *ptx)
{
    struct bench *bench = bench_of(RULE_UNFENCED_PUBLISH, ptx);
    bench->facts.old = true;
    return edits_run(&bench->subject, READS_PTX).findings.count;
}

TEST(fences_follow_the_control_flow)
{
    static const struct {
        const char *body;
        size_t fences;
        bool warns;
    } cases[] = {
        {FLAG, 0, false},
        {DATA FLAG, 1, true},
        {DATA "bar.sync 0;\n" FLAG, 1, true},
        {DATA "membar.gl;\n" FLAG, 0, false},
        {DATA "fence.acq_rel.sys;\n" FLAG, 0, false},
        {DATA "membar.cta;\n" FLAG, 1, false},
        {"st.shared.u32 [%rd1], 1;\n" FLAG, 0, false},
        {DATA "st.volatile.shared.u32 [%rd2], 1;\n", 0, false},
        /* On one path only, on exclusive paths, and round a loop. */
        {DATA "@%p bra past;\nmembar.gl;\npast:\n" FLAG, 1, true},
        {"@%p bra other;\n" DATA "bra done;\nother:\n" FLAG "done:\n", 0, false},
        {"again:\n" FLAG DATA "@%p bra again;\n", 1, true},
        /* The elements of one volatile array, and a partial result that a fence follows. */
        {FLAG "add.s64 %rd3, %rd2, 4;\nst.volatile.global.u32 [%rd3], 1;\n", 1, false},
        {DATA FLAG "membar.gl;\n", 1, false},
        {DATA "st.volatile.global.f32 [%rd2], %f1;\n", 1, false},
        {"st.volatile.global.u32 [%rd1], 1;\n" FLAG, 1, true},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct text text = kernel(cases[i].body);
        if (all_fences(&text).count != cases[i].fences ||
            publishes_unfenced(&text) != cases[i].warns)
            fail_msg("misjudged:\n%s", cases[i].body);
    }
}

static const char *random_body(void)
{
    static const char *const pieces[] = {
        DATA,
        FLAG,
        "@%p st.volatile.global.u32 [%rd2], 1;\n",
        "membar.gl;\n",
        "bar.sync 0;\n",
        "@%p bra A;\n",
        "bra B;\n",
        "A:\n",
        "B:\n",
        "atom.global.add.u32 %r1, [%rd1], 1;\n",
        "st.volatile.u32 [%rd3], 1;\n",
        "/* ; */ // }\n",
        "shfl.up.b32 %r1|%p, %r2, 1, 0;\n",
        "@%p vote.any.pred %q, %p;\n",
        "bmsk.wrap.b32 %r1, %r2, %r3;\n",
        "ld.relaxed.gpu.u32 %r1, [%rd1];\n",
        "nanosleep.u32 5;\n",
    };
    struct text body = {0};
    for (size_t count = random_below(14); count; count--) {
        const char *piece = pieces[random_below(COUNT_OF(pieces))];
        if (!str_ends(piece, ":\n") || !strstr(text_string(&body), piece))
            text_add(&body, piece);
    }
    return text_string(&body);
}

TEST(fencing_only_inserts_and_leaves_nothing_to_fence_or_warn_about)
{
    for (int round = 0; round < 3000; round++) {
        const struct mem_mark mark = mem_mark();
        const struct text text = kernel(random_body());
        const struct replacements fences = all_fences(&text);
        assert_true(fences.count || !publishes_unfenced(&text));
        LIST_EACH (const struct replacement, fence, &fences)
            assert_int_equal(fence->part.size, 0);

        const struct text fenced = replacements_apply(&fences, &text).text;
        assert_true(fences.count || str_equal(fenced.data, text.data));
        assert_int_equal(all_fences(&fenced).count, 0);
        assert_false(publishes_unfenced(&fenced));
        mem_release(mark);
    }
}

TEST(warp_edits_give_ptx_that_parses_and_lacks_what_they_remove)
{
    for (int round = 0; round < 1000; round++) {
        const struct mem_mark mark = mem_mark();
        const struct text text = kernel(random_body());
        struct ptx_module module;
        struct bench *bench = bench_of(RULE_OLD_WARP_PTX " " RULE_LOCK_STEP, &text);
        bench->facts.forced = true;
        const struct text edited = text_of(bench_edit(bench, READS_PTX, NULL));
        assert_true(ptx_parse(&module, &edited));
        assert_true(slice_is(module.target, "sm_60") && ptx_retargeted_from(&edited) == 75);
        assert_false(strstr(edited.data, "shfl.up") || strstr(edited.data, "vote.any") ||
                     strstr(edited.data, "bmsk") || strstr(edited.data, "relaxed") ||
                     strstr(edited.data, "nanosleep"));
        mem_release(mark);
    }
}

TEST(only_a_symbol_declared_at_file_scope_is_put_in_for_its_name)
{
    const struct text source =
        text_of("__attribute__((constant)) float a[4] = {1, 2}, b;\nint host;\n"
                "extern \"C\" { __attribute__((device)) int c; }\nnamespace n { "
                "__attribute__((device)) int d; }\n"
                "__attribute__((global)) void k(int e) { }\nint after;\n"
                "void f() { puts(\"cudaMemcpyToSymbol(\\\"a\\\", x)\"); cudaMemcpyToSymbol(\n# 9 "
                "\"x.cu\"\n \"a\", x);\n"
                "cudaMemcpyFromSymbolAsync(g(1, 2), \"b\"); cudaGetSymbolSize(&s, \"c\"); "
                "cudaFuncSetCacheConfig(\"k\", 1);\n"
                "cudaMemcpyToSymbol(\"d\", x); cudaMemcpyToSymbol(\"e\", x); "
                "cudaMemcpyToSymbol(\"host\", x);\n"
                "cudaMemcpyToSymbol(\"after\", x); cudaMemcpyToSymbol(a, \"text\", 5); }");
    struct findings findings;
    const char *edited = bench_edit(bench_new(RULE_SYMBOL_BY_NAME " " RULE_UNKNOWN_SYMBOL, &source),
                                    READS_HOST_PASS, &findings);
    struct words unmended = {0};
    LIST_EACH (const struct finding, finding, &findings)
        if (finding->kind == FINDING_WARNING)
            words_add(&unmended, words_split(finding->words, "\"").at[1]);
    assert_contains(findings_print(&findings),
                    "x.cu:9: passed the symbol itself for \"a\", \"b\", \"c\", \"k\"\n");
    assert_string_equal(words_join(&unmended, " "), "d e host after");
    assert_contains(edited, "(g(1, 2), ::b);");
    assert_int_equal(strlen(edited), source.size);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(comments_strings_and_blocks_do_not_mislead),
        cmocka_unit_test(what_is_not_understood_is_refused),
        cmocka_unit_test(fences_follow_the_control_flow),
        cmocka_unit_test(fencing_only_inserts_and_leaves_nothing_to_fence_or_warn_about),
        cmocka_unit_test(warp_edits_give_ptx_that_parses_and_lacks_what_they_remove),
        cmocka_unit_test(only_a_symbol_declared_at_file_scope_is_put_in_for_its_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

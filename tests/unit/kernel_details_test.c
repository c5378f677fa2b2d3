/* Details of the edits of kernels that only a GPU would otherwise show to be wrong. */
#include "tests/unit/kernels.h"
#include "wrapper/edit/repairs/guard.h"
#include "wrapper/edit/retarget.h"
#include "wrapper/edit/twins.h"

#define FENCE "membar.gl; "
#define PASS_ON "ld.global.u32 %v, [%h+4];\nst.global.u32 [%h], %v;\n"

static const char *edited(struct bench *bench)
{
    return bench_edit(bench, READS_PTX, NULL);
}

static const char *fenced(const char *body)
{
    return edited(ptx_bench(RULE_MISSING_FENCE, body));
}

TEST(a_guarded_shuffle_waits_only_for_the_lanes_that_run_it)
{
    assert_contains(edited(ptx_bench(RULE_OLD_WARP_PTX, "@%p shfl.up.b32 %v, %t, 1, 0;")),
                    "activemask.b32 %lanes; vote.sync.ballot.b32 %lanes, %p, %lanes; @%p "
                    "shfl.sync.up.b32 %v, %t, 1, 0, %lanes;");
    assert_null(strstr(edited(ptx_bench(RULE_OLD_WARP_PTX, "shfl.up.b32 %v, %t, 1, 0;")), "vote"));
}

TEST(a_flag_gets_its_fence_where_the_wait_is_in_a_callee)
{
    static const char setter[] =
        ".func set(.param .u64 p)\n{\nld.param.u64 %a, [p];\nst.volatile.u32 [%a], 1;\nret;\n}\n";
    static const char waiter[] =
        ".func await(.param .u64 p)\n{\nld.param.u64 %a, [p];\n" WAIT "ret;\n}\n";
    /* The address may be in shared memory, where a fence would only cost time. */
    assert_contains(
        edited(module_bench(RULE_MISSING_FENCE, "x", str_format("%s%s", setter, waiter))),
        "isspacep.global %is_global, %a; @%is_global membar.gl; } st.volatile");
    assert_null(strstr(edited(module_bench(RULE_MISSING_FENCE, "x", setter)), "membar"));
}

TEST(a_store_beside_the_flag_is_data_only_if_a_fence_comes_before_the_flag)
{
#define NEIGHBOUR WAIT PASS_ON "st.volatile.global.u32 [%a+4], 1;\n"
#define RELEASE "st.volatile.global.u32 [%a], 0;\n"
    assert_contains(fenced(NEIGHBOUR RELEASE), FENCE "st.volatile.global.u32 [%a+4]");
    assert_null(strstr(fenced(NEIGHBOUR "membar.gl;\n" RELEASE), FENCE));
}

TEST(an_atomic_that_reads_or_takes_a_lock_publishes_nothing)
{
#define UNLOCK "membar.gl;\natom.global.exch.b32 %x, [%a], 0;\n"
    assert_null(
        strstr(fenced(PASS_ON "atom.global.cas.b32 %y, [%a], 0, 1;\n" SPIN PASS_ON UNLOCK), FENCE));
    assert_null(strstr(fenced(WAIT PASS_ON "atom.global.add.u32 %y, [%a], 0;\n"), FENCE));
    assert_contains(fenced(WAIT PASS_ON "atom.global.add.u32 %y, [%a], 1;\n"), FENCE "atom");
}

TEST(loads_stay_cached_in_modern_code_and_after_a_fence_for_the_block)
{
#define SET "st.volatile.global.u32 [%g], 1;\n"
    struct bench *modern = ptx_bench(RULE_STALE_LOADS, WAIT PASS_ON SET);
    modern->facts.modern = true;
    assert_null(strstr(edited(modern), ".cg"));
    assert_null(
        strstr(edited(ptx_bench(RULE_STALE_LOADS, WAIT "membar.cta;\n" PASS_ON SET)), ".cg"));
    assert_contains(edited(ptx_bench(RULE_STALE_LOADS, WAIT PASS_ON SET)), ".cg");
}

static bool gets_lock_step(const char *body, bool for_old_target)
{
    struct bench *bench = ptx_bench(RULE_LOCK_STEP " " RULE_INDEPENDENT_LANES, body);
    bench->facts.before_volta = for_old_target;
    return strstr(edited(bench), ".target sm_60");
}

TEST(the_direction_of_a_read_decides_whose_element_it_is)
{
#define LOW_LANES_WRITE "setp.lt.s32 %p, %t, 8;\n@%p st.shared.u32 [%s], %t;\n"
    assert_true(gets_lock_step(LOW_LANES_WRITE "@!%p ld.shared.u32 %v, [%s+-32];\n", false));
    assert_false(gets_lock_step(LOW_LANES_WRITE "@!%p ld.shared.u32 %v, [%s+32];\n", false));
}

TEST(a_semaphore_may_wait_and_a_queue_of_work_does_not)
{
#define DRAW "L: atom.global.add.u32 %r, [%a], 1;\nsetp.lt.s32 %p, %r, 9;\n"
    assert_true(gets_lock_step(DRAW "@%p bra L;\n", true));
    assert_false(gets_lock_step(DRAW "@%p atom.global.add.u32 %x, [%a], -1;\n@%p bra L;\n", true));
}

TEST(newer_instructions_keep_their_meaning_for_pascal)
{
    struct bench *bench =
        ptx_bench(RULE_LOCK_STEP, "bmsk.wrap.b32 %v, %t, %o;\nszext.clamp.s32 %w, %t, %o;\n"
                                  "dp4a.u32.u32 %v, %t, %t, %t;\n");
    bench->facts.forced = true;
    const char *text = edited(bench);
    assert_contains(text, "and.b32 %from, %t, 31; and.b32 %width, %o, 31; bfi.b32 %v,");
    assert_contains(text, "min.u32 %width, %o, 32; bfe.s32 %w, %t, 0,");
    assert_contains(text, ".target sm_61");
}

TEST(a_twin_has_its_kernel_s_linkage_and_scheduling)
{
    struct bench *bench = module_bench("", "x", ".weak .entry k()\n{ ret; }\n");
    const struct words kernels = WORDS("k");
    const struct words names = with_twin_names(&kernels);
    assert_string_equal(words_join(&names, " "), "k k_nvcc_safe_128 k_nvcc_safe_64");
    struct twin_set set = twin_set_of(&names);
    const struct text text = ptx_with_twins(&bench->subject.module, &bench->ptx, &set);
    assert_contains(text_string(&text), ".weak .entry k_nvcc_safe_64(");
}

TEST(the_guard_names_a_place_as_it_is)
{
    assert_string_equal(guard_literal("a\\\"?\n\xc3"), "\"a\\134\\042\\077\\012\\303\"");
    struct lexer lexer = lexer_start(slice_of("# 1 \"k.cu\"\n# 12\nx"), (struct place){0});
    assert_string_equal(place_name(tokens_read(lexer).at[0].place), "k.cu:12");
}

TEST(the_plan_gives_the_guard_to_old_code_with_any_host_compiler)
{
    const struct words old = WORDS("-c", "k.cu", "-arch=sm_35");
    const struct words modern = WORDS("-c", "k.cu", "-arch=sm_90", "-std=c++20");
    const struct words by_msvc = WORDS("-c", "k.cu", "-arch=sm_35", "-ccbin", "cl.exe");
    struct world *world = world_new("13.0", "guard = auto");
    world->toolkit.supervised = true;
    assert_int_equal(world_plan(world, &old).facts.guard, GUARD_ALWAYS);
    assert_int_equal(world_plan(world, &modern).facts.guard, GUARD_NEVER);
    assert_int_equal(world_plan(world, &by_msvc).facts.guard, GUARD_ALWAYS);
}

TEST(only_a_gpu_that_has_the_newer_code_is_compiled_for_by_itself)
{
    struct world *world = world_new("13.0", "targets = 86, 90\nskip = thrust-names");
    gpus_add(&world->input.evidence.newer_code, 90);
    const char *planned = world_rewrite(world, "-c k.cu -arch=sm_75");
    assert_contains(planned, "arch=compute_75,code=sm_86");
    assert_contains(planned, "arch=compute_90,code=sm_90");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_guarded_shuffle_waits_only_for_the_lanes_that_run_it),
        cmocka_unit_test(a_flag_gets_its_fence_where_the_wait_is_in_a_callee),
        cmocka_unit_test(a_store_beside_the_flag_is_data_only_if_a_fence_comes_before_the_flag),
        cmocka_unit_test(an_atomic_that_reads_or_takes_a_lock_publishes_nothing),
        cmocka_unit_test(loads_stay_cached_in_modern_code_and_after_a_fence_for_the_block),
        cmocka_unit_test(the_direction_of_a_read_decides_whose_element_it_is),
        cmocka_unit_test(a_semaphore_may_wait_and_a_queue_of_work_does_not),
        cmocka_unit_test(newer_instructions_keep_their_meaning_for_pascal),
        cmocka_unit_test(a_twin_has_its_kernel_s_linkage_and_scheduling),
        cmocka_unit_test(the_guard_names_a_place_as_it_is),
        cmocka_unit_test(the_plan_gives_the_guard_to_old_code_with_any_host_compiler),
        cmocka_unit_test(only_a_gpu_that_has_the_newer_code_is_compiled_for_by_itself),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

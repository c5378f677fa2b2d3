/* The verdict on a unit's age. */
#include "tests/unit/check.h"
#include "wrapper/plan/age.h"
#include "wrapper/survey/source_signs.h"

static struct age_verdict verdict_on(struct world *world, const char *flags)
{
    (void)world_rewrite(world, str_format("%s -c k.cu", flags));
    return age_of(&world->input);
}

TEST(the_command_alone)
{
    static const struct {
        const char *flags;
        enum age age;
    } cases[] = {
        {"", AGE_UNKNOWN},
        {"-arch=sm_75", AGE_UNKNOWN},
        {"-arch=sm_90", AGE_UNKNOWN},
        {"-std=c++11", AGE_UNKNOWN},
        {"-arch=sm_35", AGE_OLD},
        {"-arch=sm_35 -std=c++17", AGE_OLD},
        {"-Xcompiler -O2,-std=gnu++98", AGE_OLD},
        {"-arch=sm_52 -gencode arch=compute_90,code=sm_90", AGE_OLD},
        {"-arch=sm_52 -gencode arch=compute_90,code=sm_90 -std=c++17", AGE_UNKNOWN},
        {"-arch=sm_52 -gencode arch=compute_90,code=sm_90 --std c++20", AGE_MODERN},
        {"-std=c++03 -std=c++17", AGE_MODERN},
        {"-std=c++20 -arch=sm_90 -DTORCH_EXTENSION_NAME=ext", AGE_UNKNOWN},
    };
    struct world *world = world_new("13.0", "");
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (verdict_on(world, cases[i].flags).age != cases[i].age)
            fail_msg("wrong for `%s`", cases[i].flags);
}

TEST(a_removed_interface_outweighs_added_flags_but_a_warning_does_not)
{
    struct world *world = world_new("13.0", "");
    struct firings *firings = &world->input.evidence.firings;
    LIST_PUSH(firings, (struct firing){.rule = rules_find(&world->rules, "warp-intrinsics")});
    const struct age_verdict verdict = verdict_on(world, "-arch=sm_90 -std=c++17");
    assert_int_equal(verdict.age, AGE_OLD);
    assert_contains(words_join(&verdict.reasons, ", "), "warp-intrinsics");
    world->input.source_signs.recent = "__reduce_add_sync";
    assert_int_equal(verdict_on(world, "-arch=sm_90 -std=c++17").age, AGE_MODERN);
    world->input.source_signs.recent = NULL;
    firings->at[0].by_warning = true;
    assert_int_equal(verdict_on(world, "").age, AGE_UNKNOWN);
}

static struct age_verdict verdict_on_source(const char *flags, const char *source)
{
    struct world *world = world_new("13.0", "");
    const struct text text = text_of(source);
    source_signs_add(&world->input.source_signs, &text);
    return verdict_on(world, flags);
}

TEST(only_code_that_is_surely_compiled_shows_its_age)
{
    assert_int_equal(verdict_on_source("", "void f() { if constexpr (1) {} }").age, AGE_MODERN);
    assert_int_equal(verdict_on_source("", " # include <span>\r\n").age, AGE_MODERN);
    assert_int_equal(verdict_on_source("-arch=sm_80", "__syncwarp();").age, AGE_MODERN);
    assert_int_equal(verdict_on_source("-std=c++17", "thrust::sort(a, b);").age, AGE_UNKNOWN);
    assert_true(verdict_on_source("", "#ifdef A\n#endif\nint *p = nullptr;").needs_cxx11);
    const struct age_verdict verdict =
        verdict_on_source("-arch=sm_80", "// __syncwarp\nf(\"nullptr\", my_constexpr);\n#if V\n#if "
                                         "W\n#endif\n#include <span>\nauto a;\n#endif\n");
    assert_true(verdict.age == AGE_UNKNOWN && !verdict.needs_cxx11);
}

static enum age age_in_project(const char *flags, const char *makefile)
{
    struct world *world = world_new("13.0", "");
    project_signs_add(&world->input.project, (struct build_file){BUILD_MAKE, makefile}, true);
    LIST_PUSH(&world->input.evidence.firings,
              (struct firing){.rule = rules_find(&world->rules, "header-float")});
    return verdict_on(world, flags).age;
}

TEST(a_unit_with_no_target_takes_the_age_of_its_project)
{
    static const struct {
        const char *flags, *makefile;
        enum age age;
    } cases[] = {
        {"", "A = -arch=sm_35 -gencode arch=compute_75,code=sm_75", AGE_OLD},
        {"", "SMS ?= 52 61", AGE_OLD},
        {"", "SMS ?= 52 61 70", AGE_UNKNOWN},
        {"", "ARCH = 32", AGE_UNKNOWN},
        {"", "A = -O2 # was sm_35\nall:\n\techo sm_20 is gone", AGE_UNKNOWN},
        {"", "A = sm_35\nifeq ($(GPU),sm_90)\nendif", AGE_UNKNOWN},
        {"", "A = sm_35\nB = -arch=native", AGE_UNKNOWN},
        {"", "F = -std=c++20", AGE_MODERN},
        {"", "F = -std=c++20 -arch=sm_35", AGE_OLD},
        {"-arch=sm_90", "A = sm_35", AGE_UNKNOWN},
        {"-std=c++20", "A = sm_35", AGE_MODERN},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        if (age_in_project(cases[i].flags, cases[i].makefile) != cases[i].age)
            fail_msg("wrong for `%s` in `%s`", cases[i].flags, cases[i].makefile);
}

TEST(code_that_uses_a_library_may_be_older_than_that_library)
{
    const char *source = "using namespace cub; __nv_bfloat16 x;";
    const struct age_verdict verdict = verdict_on_source("-std=c++17 -arch=sm_90", source);
    assert_true(verdict.age == AGE_MODERN && verdict.follows_library && !verdict.predates_toolkit);
    assert_true(verdict_on_source("-std=c++20 -DTORCH_EXTENSION_NAME=e", "").follows_library);
    assert_false(verdict_on_source("-std=c++20", source).follows_library);
    assert_false(verdict_on_source("-std=c++17", "float thrust, cub;").follows_library);
}

TEST(the_setting_overrules)
{
    assert_int_equal(verdict_on(world_new("13.0", "legacy = on"), "-std=c++20").age, AGE_OLD);
    assert_int_equal(verdict_on(world_new("13.0", "legacy = off"), "-arch=sm_20").age, AGE_MODERN);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_command_alone),
        cmocka_unit_test(a_removed_interface_outweighs_added_flags_but_a_warning_does_not),
        cmocka_unit_test(only_code_that_is_surely_compiled_shows_its_age),
        cmocka_unit_test(a_unit_with_no_target_takes_the_age_of_its_project),
        cmocka_unit_test(code_that_uses_a_library_may_be_older_than_that_library),
        cmocka_unit_test(the_setting_overrules),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

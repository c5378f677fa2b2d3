/* The shapes of binary that no toolkit at hand can make. tests/cli/inspect.sh has the others. */
#include "tests/unit/check.h"
#include "wrapper/base/map.h"
#include "wrapper/binary/loading.h"
#include "wrapper/cuda/driver_versions.h"

static void add_units(struct inventory *inventory, size_t count, const char *codes,
                      struct version ptx)
{
    struct fat_binary unit = {0};
    const struct words names = words_split(codes, " ");
    WORDS_EACH (name, &names) {
        struct image image = {.version = ptx};
        assert_true(code_parse(*name, &image.code));
        LIST_PUSH(&unit.images, image);
    }
    while (count--)
        LIST_PUSH(inventory, unit);
}

static enum loading on(const struct inventory *inventory, int gpu, int major, int minor)
{
    return loading_forecast(inventory, &(struct arch_table){0},
                            (struct machine){gpu, {major, minor}, false})
        .loading;
}

static const struct version any = {7, 0};

TEST(ptx_needs_the_driver_of_its_toolkit)
{
    static const struct {
        struct version ptx;
        struct version cuda;
    } pairs[] = {{{7, 8}, {11, 8}},
                 {{8, 5}, {12, 5}},
                 {{8, 7}, {12, 8}},
                 {{8, 8}, {12, 9}},
                 {{9, 2}, {13, 2}}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        struct inventory inventory = {0};
        const struct version cuda = pairs[i].cuda;
        add_units(&inventory, 1, "sm_75 compute_75", pairs[i].ptx);
        assert_int_equal(on(&inventory, 80, cuda.major, cuda.minor), LOADS_BY_JIT);
        assert_int_equal(on(&inventory, 80, cuda.major, cuda.minor - 1), FAILS_PTX_TOO_NEW);
        assert_int_equal(on(&inventory, 75, cuda.major, cuda.minor - 1), LOADS_NATIVELY);
    }
}

TEST(a_runtime_from_the_days_of_fermi_has_other_words)
{
    struct inventory inventory = {0};
    add_units(&inventory, 1, "sm_20 sm_35", any);
    assert_string_equal(loading_error(on(&inventory, 86, 0, 0)).message, "invalid device function");
}

TEST(kernels_for_each_generation_are_no_fault)
{
    struct inventory inventory = {0};
    add_units(&inventory, 4, "sm_75", any);
    add_units(&inventory, 4, "sm_80", any);
    assert_int_equal(on(&inventory, 80, 0, 0), FAILS_NO_IMAGE);
    add_units(&inventory, 4, "sm_90a", any);
    assert_int_equal(on(&inventory, 80, 0, 0), LOADS_NATIVELY);
    assert_int_equal(on(&inventory, 120, 0, 0), FAILS_NO_IMAGE);
}

TEST(a_broad_library_may_have_units_for_one_generation_only)
{
    struct inventory inventory = {0};
    add_units(&inventory, 1, "sm_100f", any);
    add_units(&inventory, 2, "sm_75 sm_80 sm_90 sm_100", any);
    assert_int_equal(on(&inventory, 90, 0, 0), FAILS_NO_IMAGE);
    add_units(&inventory, 20, "sm_75 sm_80 sm_90 sm_100", any);
    assert_int_equal(on(&inventory, 90, 0, 0), LOADS_NATIVELY);
    add_units(&inventory, 1, "sm_75 sm_80", any);
    assert_int_equal(on(&inventory, 90, 0, 0), FAILS_NO_IMAGE);
}

TEST(a_driver_is_named_by_either_version)
{
    const struct driver_table table = driver_table_parse("driver 12.2 535\ndriver 12.4 550\n");
    struct version cuda;
    assert_true(driver_parse(&table, "545.23.08", &cuda));
    assert_string_equal(version_name(cuda), "12.2");
    assert_true(driver_parse(&table, "13.1", &cuda));
    assert_string_equal(version_name(cuda), "13.1");
    assert_false(driver_parse(&table, "340.1", &cuda));
    assert_false(driver_parse(&table, "0", &cuda));
}

TEST(a_map_keeps_its_numbers_as_it_grows)
{
    struct map map = {0};
    for (int round = 0; round < 2; round++)
        for (size_t i = 0; i < 3000; i++)
            assert_int_equal(map_number(&map, i % 3, str_format("%zu", i / 3)), i);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ptx_needs_the_driver_of_its_toolkit),
        cmocka_unit_test(a_runtime_from_the_days_of_fermi_has_other_words),
        cmocka_unit_test(kernels_for_each_generation_are_no_fault),
        cmocka_unit_test(a_broad_library_may_have_units_for_one_generation_only),
        cmocka_unit_test(a_driver_is_named_by_either_version),
        cmocka_unit_test(a_map_keeps_its_numbers_as_it_grows),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

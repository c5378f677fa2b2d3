/* The table of nvcc's options, and the escaping of our own records. */
#include "tests/unit/check.h"
#include "wrapper/cuda/options.h"

TEST(every_option_with_a_trait_is_found)
{
    const struct words effects = words_split(
        "-o -odir -MD -MMD -MF -MT -MQ -MP -keep -keep-dir -save-temps -time -run -run-args", " ");
    const struct words phases =
        words_split("-E -M -MM -S -c -cubin -cuda -dc -dlink -dw -fatbin "
                    "-lib -link -ltoir -nodlink -optix-ir -ptx -tilebc -tilecubin -tilefatbin",
                    " ");
    WORDS_EACH (name, &effects)
        assert_true(option_traits(*name) & OPTION_SIDE_EFFECT);
    WORDS_EACH (name, &phases)
        assert_true(option_traits(*name) & OPTION_PHASE);
    assert_int_equal(option_traits("-I") & (OPTION_PHASE | OPTION_SIDE_EFFECT), 0);
    assert_int_equal(option_traits("-no-such"), 0);
}

TEST(an_option_that_the_toolkit_may_lack_is_known_only_from_its_help)
{
    const struct options listed = options_from_help("--ltoir   (-ltoir)\n");
    assert_null(options_find(&(struct options){0}, "-ltoir", 6));
    assert_null(options_find(&listed, "-S", 2));
    assert_non_null(options_find(&listed, "--ltoir", 7));
}

TEST(tile_code_is_made_for_one_target_as_other_code_is)
{
    assert_int_equal(option_traits("-tilecubin"), option_traits("-cubin"));
    assert_int_equal(option_traits("-tilebc"), option_traits("-ptx"));
    assert_int_equal(option_traits("-tilefatbin"), option_traits("-fatbin"));
    assert_int_equal(option_traits("-tile-only"), 0);
}

TEST(an_escaped_field_comes_back_whole)
{
    const struct words fields = WORDS("", "a\tb\nc", "%09", "%250a%", "%\n");
    WORDS_EACH (field, &fields) {
        assert_null(strpbrk(str_escape(*field), "\t\n"));
        assert_string_equal(str_unescape(str_escape(*field)), *field);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_option_with_a_trait_is_found),
        cmocka_unit_test(an_option_that_the_toolkit_may_lack_is_known_only_from_its_help),
        cmocka_unit_test(tile_code_is_made_for_one_target_as_other_code_is),
        cmocka_unit_test(an_escaped_field_comes_back_whole),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

#include "tests/unit/check.h"
#include "wrapper/base/json.h"
#include "wrapper/base/output.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/cuda/quoting.h"

TEST(numbers_are_whole_and_in_range)
{
    int64_t number = 0;
    assert_true(str_to_number("-120", &number));
    assert_int_equal(number, -120);
    const struct words bad = WORDS("", "-", "1x", " 1", "99999999999999999999");
    WORDS_EACH (text, &bad)
        assert_false(str_to_number(*text, &number));
}

TEST(printable_text_has_no_control_codes)
{
    assert_string_equal(str_printable("a\033[2J\xc2\x9b\xff \xc3\xa9\n"),
                        "a\\x1b[2J\\xc2\\x9b\\xff \xc3\xa9\n");
}

TEST(json_is_valid_for_any_bytes)
{
    struct text json = {0};
    const struct words words = WORDS("\"\\\n\x01", "\xed\xa0\x80", "[");
    json_begin_object(&json, NULL);
    json_words(&json, "a", &words);
    json_string(&json, "b", NULL);
    json_number(&json, "c", -1);
    json_end_object(&json);
    assert_string_equal(json.data,
                        "{\"a\":[\"\\\"\\\\\\n\\u0001\",\"\\ufffd\\ufffd\\ufffd\",\"[\"],"
                        "\"b\":null,\"c\":-1}");
}

TEST(paths_come_apart)
{
    assert_string_equal(path_parent("/a"), "/");
    assert_string_equal(path_parent("/"), "/");
    assert_string_equal(path_parent("a"), ".");
    assert_string_equal(path_stem("d.x/k.cu.o"), "k.cu");
    assert_string_equal(path_extension("d.x/k"), "");
    assert_string_equal(path_join("/", "a"), "/a");
}

TEST(a_quoted_word_reads_back_as_itself)
{
    for (int round = 0; round < 5000; round++) {
        const char *word = random_string("ab '\"\\,$;\n", 8);
        /* On Windows the items are paths, which have no quotes and no spaces at their ends. */
        const char *path = platform.windows ? str_trim(str_replace(word, "\"", "")) : word;
        const struct words item = split_comma_list(quote_list_item(path));
        assert_string_equal(words_join(&item, "|"), path);

        struct words from_file = {0};
        const char *quoted = quote_options_word(word);
        assert_true(!quoted || split_options_file(quoted, &from_file));
        assert_true(!quoted || (from_file.count == 1 && str_equal(from_file.at[0], word)));
    }
}

TEST(held_output_gives_back_every_line_without_colour)
{
    enum { LINES = 200000 };
    struct output output = {0};
    static const char line[] = "\033[01;31m\033[Kerror\033[m: x\r\n";
    for (int i = 0; i < LINES; i++)
        output_add(&output, STREAM_ERR, line, sizeof line - 1);
    output_add(&output, STREAM_OUT, "last", 4);
    assert_false(output.released);
    assert_true(output.streams[STREAM_ERR].head.size <= 1 << 20);

    struct output_reader reader = {.output = &output};
    for (int i = 0; i < LINES; i++)
        assert_string_equal(output_next_line(&reader), "error: x");
    assert_string_equal(output_next_line(&reader), "last");
    assert_null(output_next_line(&reader));
    output_discard(&output);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_are_whole_and_in_range),
        cmocka_unit_test(printable_text_has_no_control_codes),
        cmocka_unit_test(json_is_valid_for_any_bytes),
        cmocka_unit_test(paths_come_apart),
        cmocka_unit_test(a_quoted_word_reads_back_as_itself),
        cmocka_unit_test(held_output_gives_back_every_line_without_colour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

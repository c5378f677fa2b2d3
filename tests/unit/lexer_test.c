#include "tests/unit/check.h"
#include "wrapper/edit/result.h"
#include "wrapper/syntax/arch_tests.h"
#include "wrapper/syntax/header_macros.h"
#include "wrapper/syntax/source.h"

static const char *lexed(const char *code)
{
    struct lexer lexer = lexer_start(slice_of(code), (struct place){slice_of("a.c"), 1});
    struct words tokens = {0};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
        words_add(&tokens, str_format("%s@%u", slice_string(token.text), token.place.line));
    return words_join(&tokens, " ");
}

TEST(each_token_has_its_line)
{
    static const char *const cases[][2] = {
        {"a->b>>=c>>d", "a@1 ->@1 b@1 >>=@1 c@1 >@1 >@1 d@1"},
        {"1'000 'x' 1e+3 .5f", "1'000@1 'x'@1 1e+3@1 .5f@1"},
        {"u8R\"x()\"\n)x\" b", "u8R\"x()\"\n)x\"@1 b@2"},
        {"a /* \n */ b // c \\\n d\ne", "a@1 b@2 e@4"},
        {"\xef\xbb\xbf#if a \\\r\n b\r\nc # d", "#if a \\\r\n b\r@1 c@3 #@3 d@3"},
        {"#error don't\nx", "#error don't@1 x@2"},
        {"# 40 \"b.h\" 1\nx\n#line 7 \"c.h\"\ny", "# 40 \"b.h\" 1@1 x@40 #line 7 \"c.h\"@41 y@7"},
        {"\"a\\\"b\" \"open\nx", "\"a\\\"b\"@1 \"open@1 x@2"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_string_equal(lexed(cases[i][0]), cases[i][1]);
}

TEST(only_the_projects_own_code_is_read)
{
    const struct text text =
        text_of("# 0 \"k.cu\"\n# 1 \"/cuda/include/cuda_runtime.h\" 1\ntoolkit\n# 1 "
                "\"/cuda/include/crt/x.h\" 1\ndeeper\n"
                "# 1 \"/usr/include/stdio.h\" 1 3 4\nsystem\n# 1 \"k.cu\" 2\nmine\n# 2 \"k.cu\" 3 "
                "4\nexpanded\n"
                "# 1 \"my \\\"dir\\\"/a.h\" 1\nR\"(\n# 1 \"/usr/x.h\" 1 3\n)\" header\n");
    const struct source source = source_open(&text, "k.cu");
    struct source_reader reader = {.source = &source};
    struct words names = {0};
    for (struct token token; (token = source_next(&reader)).kind != TOKEN_END;)
        if (token.kind == TOKEN_NAME)
            words_add(&names,
                      str_format("%s %s", slice_string(token.text), place_name(token.place)));
    assert_string_equal(words_join(&names, ", "),
                        "mine k.cu:1, expanded k.cu:2, header my \"dir\"/a.h:3");
    assert_true(source_mentions(&source, "mine") && !source_mentions(&source, "min") &&
                !source_mentions(&source, "system"));
}

TEST(msvc_names_the_toolkit_in_several_ways_and_flags_no_header)
{
    const struct text text = text_of(
        "#line 1 \"C:/CUDA/bin/../include\\\\cuda_runtime.h\"\r\ntoolkit\r\n"
        "#line 1 \"c:\\\\cuda\\\\include\\\\crt/x.h\"\r\ndeeper\r\n"
        "#line 1 \"D:\\\\VS\\\\VC\\\\Tools\\\\MSVC\\\\14.39\\\\include\\\\new\"\r\nlibrary\r\n"
        "#line 1 \"C:\\\\Windows Kits\\\\10\\\\Include\\\\stdio.h\"\r\nsystem\r\n"
        "#line 4 \"C:\\\\cuda\\\\work\\\\k.cu\"\r\nmine\r\n#line 20\r\nlater\r\n"
        "#line 1 \"C:\\\\Visual Studio 2015\\\\vc\\\\k.h\"\r\nheader\r\n");
    const struct source source = source_open(&text, "k.cu");
    struct source_reader reader = {.source = &source};
    struct words names = {0};
    for (struct token token; (token = source_next(&reader)).kind != TOKEN_END;)
        words_add(&names, str_format("%s %s", slice_string(token.text), place_name(token.place)));
    assert_string_equal(words_join(&names, ", "),
                        "mine C:\\cuda\\work\\k.cu:4, later C:\\cuda\\work\\k.cu:20, "
                        "header C:\\Visual Studio 2015\\vc\\k.h:1");
}

TEST(msvc_enters_a_file_at_its_first_line)
{
    const struct text text = text_of("#line 1 \"C:/CUDA/bin/../include\\\\cuda_runtime.h\"\r\n"
                                     "#line 1 \"C:\\\\work\\\\k.cu\"\r\n"
                                     "#line 1 \"c:\\\\cuda\\\\include\\\\cuda_fp16.h\"\r\n"
                                     "#line 1 \"c:\\\\cuda\\\\include\\\\cuda_fp16.hpp\"\r\n"
                                     "#line 90 \"c:\\\\cuda\\\\include\\\\cuda_fp16.h\"\r\n"
                                     "#line 2 \"C:\\\\work\\\\k.cu\"\r\n"
                                     "#line 1 \"C:\\\\work\\\\own.h\"\r\n"
                                     "#line 1 \"C:/CUDA/include/mma.h\"\r\n");
    const struct source source = source_open(&text, "k.cu");
    const struct words headers = source_toolkit_includes(&source);
    assert_string_equal(words_join(&headers, " "),
                        "c:\\cuda\\include\\cuda_fp16.h C:/CUDA/include/mma.h");
}

TEST(the_applier_orders_insertions_and_notices_overlaps)
{
    const struct text text = text_of("abcdef");
    struct results results = {0};
    results_replace(&results, "swap", (struct slice){text.data + 2, 2}, "X");
    results_replace(&results, "inner", (struct slice){text.data + 2, 0}, "[");
    results_replace(&results, "outer", (struct slice){text.data + 2, 0}, "(");
    struct edited edited = replacements_apply(&results.replacements, &text);
    assert_string_equal(edited.text.data, "ab([Xef");
    assert_null(edited.overlapped);
    results_replace(&results, "late", (struct slice){text.data + 3, 2}, "Y");
    edited = replacements_apply(&results.replacements, &text);
    assert_string_equal(edited.text.data, "ab([Xef");
    assert_string_equal(edited.overlapped, "late");
}

TEST(a_test_of_the_architecture_is_worked_out_where_it_can_be)
{
    static const struct {
        const char *condition;
        int taken;
    } cases[] = {
        {"__CUDA_ARCH__ >= 700", 0},
        {"defined(__CUDA_ARCH__) && (__CUDA_ARCH__ < 350 || 610 == __CUDA_ARCH__)", TAKES_NONE},
        {"!(__CUDA_ARCH__ / 100 == 7) /* 350 */", TAKES_NONE},
        {"FAST && __CUDA_ARCH__ == 350", TAKES_NONE},
        {"FAST || __CUDA_ARCH__ == 350", TAKES_UNKNOWN},
        {"__CUDA_ARCH__ + 1 == 350", TAKES_UNKNOWN},
    };
    struct arch_aliases aliases = {0};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct text text = text_of(str_format("#if %s\nx\n#endif\n", cases[i].condition));
        const struct ladders ladders = ladders_read(&text, "k.cu", 75, &aliases);
        assert_int_equal(ladders.count, 1);
        assert_int_equal(ladder_taken(&ladders.at[0], 75), cases[i].taken);
    }
    const struct text dead = text_of("#if 0\n#if __CUDA_ARCH__ == 350\n#endif\n#endif\n");
    assert_int_equal(ladders_read(&dead, "k.cu", 75, &aliases).count, 0);

    const struct text aliased = text_of("#define MAJOR (__CUDA_ARCH__ / 100)\n#if MAJOR == 2\nx\n"
                                        "#elif MAJOR == 6\ny\n#endif\n#if MAJORITY == 2\n#endif\n");
    const struct ladders ladders = ladders_read(&aliased, "k.cu", 75, &aliases);
    assert_int_equal(ladders.count, 1);
    assert_int_equal(ladders.at[0].highest, 690);
    assert_int_equal(ladder_taken(&ladders.at[0], 61), 1);
    assert_int_equal(ladder_taken(&ladders.at[0], 75), TAKES_NONE);
}

TEST(macros_for_headers_count_only_where_they_are_sure_and_in_time)
{
    static const char *const cases[][2] = {
        {"#ifndef _GNU_SOURCE\r\n#define _GNU_SOURCE 1\r\n#endif\r\n", "_GNU_SOURCE=1"},
        {"#include <stdio.h>\n#define _GNU_SOURCE\n#define NDEBUG // fast\n", "NDEBUG="},
        {"#ifdef FAST\n#define NDEBUG\n#endif\n#define NDEBUG_TOO\n", ""},
        {"char *s = \"/*\";\n#define NDEBUG\nchar *t = \"*/\";", "NDEBUG="},
        {"#include \"mine.h\"\n#define NDEBUG\n", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct text text = text_of(cases[i][0]);
        const struct words macros = header_macros_of(&text, LANGUAGE_C);
        assert_string_equal(words_join(&macros, " "), cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_token_has_its_line),
        cmocka_unit_test(only_the_projects_own_code_is_read),
        cmocka_unit_test(msvc_names_the_toolkit_in_several_ways_and_flags_no_header),
        cmocka_unit_test(msvc_enters_a_file_at_its_first_line),
        cmocka_unit_test(the_applier_orders_insertions_and_notices_overlaps),
        cmocka_unit_test(a_test_of_the_architecture_is_worked_out_where_it_can_be),
        cmocka_unit_test(macros_for_headers_count_only_where_they_are_sure_and_in_time),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

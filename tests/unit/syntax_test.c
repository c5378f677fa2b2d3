/* The shared operations on C and C++, and the decoder of mangled names. */
#include "tests/unit/check.h"
#include "wrapper/base/words.h"
#include "wrapper/syntax/conditionals.h"
#include "wrapper/syntax/device_symbols.h"
#include "wrapper/syntax/mangled_names.h"
#include "wrapper/syntax/objects.h"
#include "wrapper/syntax/outline.h"

static struct tokens tokens_of(const char *code)
{
    return tokens_read(lexer_start(slice_of(code), (struct place){0}));
}

static struct macro_state knows_yes_and_no(void *context, const struct token *name)
{
    (void)context;
    if (token_is(name, "YES"))
        return (struct macro_state){.defined = SURELY};
    return (struct macro_state){.defined = token_is(name, "NO") ? NEVER : PERHAPS};
}

TEST(code_is_as_certain_as_its_branch_and_those_around_it)
{
    static const struct {
        const char *code;
        enum certainty certainty;
    } cases[] = {
        {"#ifdef YES", SURELY},
        {"#if defined NO || !defined(YES)", NEVER},
        {"#if YES", PERHAPS},
        {"#ifdef OTHER\n#elif 1", PERHAPS},
        {"#ifdef NO\n#else", SURELY},
        {"#ifndef NO\n#elif OTHER", NEVER},
        {"#if OTHER\n#if 1", PERHAPS},
        {"#if 0\n#if 1\n#endif", NEVER},
        {"#if 0\n#endif\n#endif\n#else", SURELY},
        {"#if 0 && OTHER ? 0 : 1", PERHAPS},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct conditionals conditionals = {.known = {knows_yes_and_no, NULL}};
        struct lexer lexer = lexer_start(slice_of(cases[i].code), (struct place){0});
        for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
            (void)conditionals_follow(&conditionals, &token);
        if (conditionals_certainty(&conditionals) != cases[i].certainty)
            fail_msg("wrong after %s", cases[i].code);
    }
}

TEST(a_function_is_told_from_other_braces)
{
    static const char *const cases[][2] = {
        {"__global__ void __launch_bounds__(64) k(int n) { if (n) { f(); } } int g() {}", "k g"},
        {"struct __align__(8) { public: int get() const { return 0; } } s;", "get"},
        {"namespace n __attribute__((x)) { S operator+(S a) { return a; } }", "operator"},
        {"struct S final { int a[2] = {f(1), 2}; }; void declared();", ""},
        {"void open() { {", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct text text = text_of(cases[i][0]);
        const struct outline outline = outline_read(&text);
        struct words names = {0};
        LIST_EACH (const struct definition, function, &outline.functions)
            words_add(&names, slice_string(outline.code.at[function->name].text));
        assert_string_equal(words_join(&names, " "), cases[i][1]);
    }
}

TEST(an_argument_ends_at_a_comma_outside_brackets)
{
    const struct tokens call = tokens_of("f(g(1, 2), a[i, j], {3, 4}) + h(5, 6, 7, 8)");
    const char *const arguments[] = {"g ( 1 , 2 )", "a [ i , j ]", "{ 3 , 4 }", ""};
    for (size_t i = 0; i < COUNT_OF(arguments); i++)
        assert_string_equal(tokens_join(tokens_argument(&call, 0, i)), arguments[i]);
    const struct tokens unclosed = tokens_of("f(a");
    assert_int_equal(tokens_argument(&unclosed, 0, 0).count, 0);
}

TEST(an_object_in_a_macro_starts_after_the_parameters)
{
    static const char *const cases[][2] = {
        {"#define RATE(p) (p).", "(p)."},
        {"#define RATE (float)(p).", "(p)."},
        {"#define RATE 2 * static_cast<Card *>(p)->", "static_cast<Card *>(p)->"},
        {"#define RATE return (*get)(0).", "(*get)(0)."},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct text text = text_of(cases[i][0]);
        const struct outline outline = outline_read(&text);
        struct objects walk = {0};
        LIST_EACH (const struct token, token, &outline.all_code.at[1])
            objects_follow(&walk, token);
        assert_string_equal(objects_continued(&walk), cases[i][1]);
    }
}

TEST(a_device_symbol_counts_from_its_declaration_until_it_is_overloaded)
{
    const char *code = "int early; __attribute__((global)) void k(int) {} int between; "
                       "__attribute__((global)) void k(float) {} int late;";
    const struct tokens tokens = tokens_of(code);
    struct device_symbols symbols = device_symbols_read(&tokens);
    assert_false(device_symbols_have(&symbols, slice_of("k"), strstr(code, "early")));
    assert_true(device_symbols_have(&symbols, slice_of("k"), strstr(code, "between")));
    assert_false(device_symbols_have(&symbols, slice_of("k"), strstr(code, "late")));
    assert_false(device_symbols_have(&symbols, slice_of("between"), strstr(code, "late")));
}

TEST(a_mangled_name_gives_its_identifiers)
{
    static const char *const cases[][3] = {
        {"_ZN5outer5scaleEPf", "outer", "scale"},
        {"_Z5scale4Grid", "scale", ""},
        {"_ZN1aIiE1bEv", "a", ""},
        {"_ZN9short", "", ""},
        {"_ZN18446744073709551617a", "", ""},
        {"scale", "", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        for (size_t k = 0; k < 2; k++)
            assert_string_equal(slice_string(mangled_identifier(slice_of(cases[i][0]), k)),
                                cases[i][k + 1]);
    assert_string_equal(mangled_kernel_of_stub("_ZL29__device_stub__Z5twiceIfEvPT_Pf"),
                        "_Z5twiceIfEvPT_");
    assert_null(mangled_kernel_of_stub("_Z24__device_stub__Z5twicePfPf"));
    assert_string_equal(mangled_without_unit("__nv_static_5__k_cu__Z1kv"), "_Z1kv");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(code_is_as_certain_as_its_branch_and_those_around_it),
        cmocka_unit_test(a_function_is_told_from_other_braces),
        cmocka_unit_test(an_argument_ends_at_a_comma_outside_brackets),
        cmocka_unit_test(an_object_in_a_macro_starts_after_the_parameters),
        cmocka_unit_test(a_device_symbol_counts_from_its_declaration_until_it_is_overloaded),
        cmocka_unit_test(a_mangled_name_gives_its_identifiers),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

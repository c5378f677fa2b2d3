#include "rules/foreseen_errors.h"
#include "tests/unit/check.h"
#include "wrapper/edit/signs.h"

static struct signs signs_of(const char *list)
{
    const struct words words = words_split(list, " ");
    struct signs signs = {0};
    WORDS_EACH (word, &words) {
        struct sign sign;
        assert_true(sign_parse(&sign, *word));
        LIST_PUSH(&signs, sign);
    }
    return signs;
}

static const char *errors_for(const char *list, const char *code)
{
    const struct text text = text_of(str_format("# 1 \"k.cu\"\n%s\n", code));
    const struct source source = source_open(&text, "k.cu");
    const struct signs given = signs_of(list);
    struct signs signs = {0};
    signs_add_unless_excepted(&signs, &given, &source);
    const struct sure_errors sure = signs_sure_errors(&signs, &source);
    const struct text errors = foreseen_errors_print(&sure);
    return text_string(&errors);
}

static void expect_each(const char *list, bool sure, struct words codes)
{
    WORDS_EACH (code, &codes)
        if ((*errors_for(list, *code) != '\0') != sure)
            fail_msg("%s should be %s in: %s", list, sure ? "sure" : "in doubt", *code);
}

TEST(every_use_is_told_with_its_place_and_line)
{
    assert_string_equal(
        errors_for("old()", "template <class T> void g(T t) { old(t); }\nvoid f() { old(); }"),
        "  template <class T> void g(T t) { old(t); }\n  void f() { old(); }\n"
        "k.cu(1): error: identifier \"old\" is undefined\n"
        "  template <class T> void g(T t) { old(t); }\n"
        "k.cu(2): error: identifier \"old\" is undefined\n  void f() { old(); }\n");
}

TEST(a_call_is_sure_only_with_no_declaration_and_outside_templates)
{
    expect_each("old()", true,
                WORDS("void f() { old(); }", "int f(int a) { return a * old(1); }",
                      "void f(int a) { if (a) old(); }", "void f() { (void)old(); }",
                      "int x = 2 * old();", "template <class T> void g(T) { old(); }",
                      "namespace n { struct s { void f() { g(1, old()); } }; }",
                      "template <class T> void g(T) {} void f() { old(); }"));
    expect_each("old()", false,
                WORDS("int old(); void f() { old(); }", "void f() { int *old(); old(); }",
                      "struct s { int __attribute__((x)) old(); void f() { old(); } };",
                      "void f(int (*old)()) { old(); }", "void f(s a) { a.old(); }",
                      "void f() { n::old(); }", "int a = 1, old(); void f() { old(); }",
                      "template <class T = char> T *old(); void f() { old(); }",
                      "const char *s = \"old()\";", "template <class T> void g(T t) { old(t); }",
                      "template <class T> s<T>::s() : a{1} { old(a); }",
                      "template <class T> void g(T t) try {} catch (...) { old(t); }",
                      "void f() { auto g = [](auto t) { old(t); }; }",
                      "# 1 \"/usr/x.h\" 1 3\nint old();\n# 2 \"k.cu\" 2\nvoid f() { old(); }"));
}

TEST(a_short_call_needs_a_declaration_and_no_overload_that_fits)
{
    expect_each("f(2)", true, WORDS("int f(int, int, int, int = 0); void g() { f(h(1, 2), 3); }"));
    expect_each("f(2)", false,
                WORDS("void g() { f(1, 2); }", "int f(int, int, int); void g() { f(1, 2, 3); }",
                      "int f(int, int, int = 0); void g() { f(1, 2); }",
                      "int f(s<int, 4>, int); void g() { f(1, 2); }",
                      "int f(int, int, ...); void g() { f(1, 2); }",
                      "int f(int, int, int); int f(int, int); void g() { f(1, 2); }"));
    expect_each("f(2) !Place*", false,
                WORDS("int f(int, int, int); void g(PlaceKind k) { f(1, 2); }"));
}

TEST(a_template_or_a_member_is_in_doubt_beside_any_namesake)
{
    expect_each("grid<>", true, WORDS("static grid<float, 2> g;"));
    expect_each("grid<>", false,
                WORDS("template <class T> struct grid; grid<int> *g;",
                      "bool f(int grid) { return grid < 3; }"));
    expect_each("card.rate", true, WORDS("int f(card *c) { return c->rate; }"));
    expect_each("card.rate", false,
                WORDS("int f(other o) { return o.rate; }",
                      "struct mine { int rate; }; int f(card c, mine m) { return m.rate; }"));
}

TEST(a_qualified_name_is_looked_for_in_its_namespace_alone)
{
    expect_each(
        "lib::*", true,
        WORDS("namespace lib { int a; } void sort(); void f() { lib::sort(); }",
              "namespace lib { namespace detail { void sort(); } } int x = lib::sort();",
              "namespace lib { struct s { void sort(); }; } int x = lib::sort();",
              "namespace lib { void f(int sort); } template <class T> T g() { lib::sort(); }"));
    expect_each(
        "lib::*", false,
        WORDS("void f() { lib::sort(); }",
              "namespace lib { inline namespace v1 { void sort(); } } int x = lib::sort();",
              "namespace lib { inline namespace v {} namespace v { int a; } } int x = lib::a;",
              "namespace lib { using std::sort; } int x = lib::sort();",
              "namespace lib { using namespace std; } int x = lib::sort();",
              "namespace lib { enum { a }; extern \"C\" { int b; } } int x = lib::a + lib::b;",
              "namespace lib { int a; } namespace lib::in {} int x = lib::in::b;",
              "namespace lib { int a; } namespace n { namespace lib = std; int x = lib::b; }",
              "namespace lib { int a; } template <class lib> int f() { return lib::b; }",
              "namespace lib { int a; } int x = other::lib::b;"));
}

TEST(a_hint_needs_the_whole_word_in_its_shape)
{
    static const struct {
        const char *sign, *code;
        bool shows;
    } cases[] = {
        {"old()", "#define WAIT old ()", true}, {"old()", "bold() older() old", false},
        {"f(2)", "f(a, (b, c))", true},         {"f(2)", "f(a, b, c)", false},
        {"card.rate", "c->rate", true},         {"card.rate", "a>rate", false},
        {"lib::sum", "lib :: sum", true},       {"lib::sum", "lib::sort", false},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(sign_may_show(signs_of(cases[i].sign).at, cases[i].code), cases[i].shows);
}

TEST(a_sign_of_no_form_is_refused)
{
    const struct words words = WORDS("a", "()", "a(0)", "a(12)", "a.", "::a", "a::b::c", "!", "!*");
    struct sign sign;
    WORDS_EACH (word, &words)
        assert_false(sign_parse(&sign, *word));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_use_is_told_with_its_place_and_line),
        cmocka_unit_test(a_call_is_sure_only_with_no_declaration_and_outside_templates),
        cmocka_unit_test(a_short_call_needs_a_declaration_and_no_overload_that_fits),
        cmocka_unit_test(a_template_or_a_member_is_in_doubt_beside_any_namesake),
        cmocka_unit_test(a_qualified_name_is_looked_for_in_its_namespace_alone),
        cmocka_unit_test(a_hint_needs_the_whole_word_in_its_shape),
        cmocka_unit_test(a_sign_of_no_form_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

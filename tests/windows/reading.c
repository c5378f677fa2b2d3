/*
 * Holds our quoting against the real nvcc.exe's dry run, on random commands. commands.sh runs it,
 * with nvcc.exe on PATH. ROUNDS sets how many commands each test tries.
 */
#include "tests/unit/check.h"
#include "wrapper/base/command_line.h"
#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/system.h"
#include "wrapper/cuda/host_flags.h"
#include "wrapper/cuda/quoting.h"

static int64_t rounds(void)
{
    int64_t count = 0;
    assert_true(system_env("ROUNDS") && str_to_number(system_env("ROUNDS"), &count));
    return count;
}

static const char *between(const char *text, const char *start, const char *end)
{
    const char *from = strstr(text, start);
    const char *to = from ? strstr(from, end) : NULL;
    if (!to)
        fail_msg("nothing between `%s` and `%s` in: %s", start, end, text);
    from += strlen(start);
    return str_slice(from, (size_t)(to - from));
}

/* What the words add to the first call of cl.exe, or NULL if nvcc refuses them. */
static const char *dry_run(const struct words *words)
{
    struct process process = {.argv = WORDS("nvcc", "--dryrun", "-arch=sm_90", "-E", "k.cu")};
    words_extend(&process.argv, words);
    struct output output = {0};
    const struct process_end end = helper_run(&process, &output);
    const char *said = helper_said(&output);
    if (process_succeeded(&end))
        return between(said, "-D__NVCC__ ", "-D__CUDACC_VER_MAJOR__");
    assert_contains(said, "nvcc fatal");
    return NULL;
}

/* Joins a few of the pieces, which are separated by bars. */
static const char *random_text(const char *pieces)
{
    const struct words choices = words_split(pieces, "|");
    struct text text = {0};
    for (size_t count = 1 + random_below(5); count; count--)
        text_add(&text, choices.at[random_below(choices.count)]);
    return text_string(&text);
}

static struct command parse(const struct words *words)
{
    const struct toolkit toolkit = toolkit_like("12.9");
    const struct command_source source = source_for(mem_copy(&toolkit, sizeof toolkit));
    struct command command;
    const char *error = NULL;
    assert_true(command_parse(&command, words, &source, &error));
    return command;
}

static void write_options(const char *content)
{
    assert_true(file_write("options", content, strlen(content), FILE_DATA));
    set_files(WORDS("options", content));
}

static void expect_same(const char *ours, const char *theirs, const char *input)
{
    if (!str_equal(ours, theirs))
        fail_msg("for %s we have [%s], and nvcc [%s]", input, ours ? ours : "a refusal",
                 theirs ? theirs : "a refusal");
}

TEST(an_options_file_means_the_same_once_it_is_opened)
{
    int64_t accepted = 0;
    for (int64_t round = 0; round < rounds() || !accepted; round++) {
        struct text content = {0};
        for (int count = 0; count < 2; count++)
            text_format(&content, "-DA=%sz\r\n-I%s\t-Xcompiler /b%s ",
                        random_text("a|\\\\|\"b c\"|\"\\\"d e\\\"\"|\\,|'|\"\""),
                        random_text("a|C:\\a|\\a|\"b c\"|\"\\b,\"|,a"),
                        random_text("a|\\a|\\,|\"b c\"|,|\"d\\\\e\"|'"));
        text_format(&content, "-I%s", random_below(3) ? "last\\" : random_text("a|\\|\"|\\\""));
        write_options(content.data);
        const struct words given = WORDS("-optf", "options");
        struct command command = parse(&given);
        command_open_groups(&command, GROUP_OPTIONS_FILE);
        const struct words opened = command_words(&command);
        const char *theirs = dry_run(&given);
        expect_same(command.opaque ? NULL : dry_run(&opened), theirs, content.data);
        accepted += theirs != NULL;
    }
}

static const char *host_words_in(const char *call)
{
    const struct words words = command_line_split(between(call, "/FIRST ", " /LAST"));
    return words_join(&words, "|");
}

static const char *plain_flags(const char *value)
{
    const struct host_flags flags = host_flags_parse(value);
    struct words plain = {0};
    LIST_EACH (const struct host_flag, flag, &flags)
        words_add(&plain, flag->plain);
    return words_join(&plain, "|");
}

TEST(lists_are_split_where_nvcc_splits_them)
{
    for (int64_t round = 0; round < rounds(); round++) {
        struct text flags = {0};
        struct text folders = {0};
        for (int count = 0; count < 8; count++) {
            text_format(&flags, "/a%s",
                        random_text("a|\\a|\\,|,|, | |\"b c\"|\"d,e\"|\"\\\"f\\\" g\"|'"));
            text_format(&folders, "a%s", random_text("a|a\\a|a\\,|,|, | ,|\"b c\"|\"d,e\""));
        }
        const struct words words = WORDS("-Xcompiler", str_format("/FIRST,%s,/LAST", flags.data),
                                         "-Ifirst", "-I", folders.data, "-Ilast");
        const char *call = dry_run(&words);
        assert_non_null(call);
        expect_same(plain_flags(flags.data), host_words_in(call), flags.data);

        const struct words theirs = command_line_split(between(call, "-I\"first\"", "-I\"last\""));
        const struct words items = split_comma_list(folders.data);
        expect_same(str_format("-I%s", str_replace(words_join(&items, "|-I"), "\\", "/")),
                    words_join(&theirs, "|"), folders.data);
    }
}

TEST(what_we_write_arrives_as_it_was_meant)
{
    for (int64_t round = 0; round < rounds(); round++) {
        struct words meant = {0};
        struct words quoted = WORDS("/FIRST");
        struct words given = {0};
        struct words in_file = {0};
        for (int count = 0; count < 20; count++) {
            words_add(&meant, str_format("/a%s", random_string("ab \\\\\",&^'", 8)));
            words_add(&quoted, host_flag_quote(meant.at[meant.count - 1], HOST_MSVC));
            const char *word = count % 2 ? str_format("-Ia%s", random_text("a| a|\\|,a"))
                                         : str_format("-DA=%s", random_text("a| |\\\\|\\\"|\\,"));
            words_add(&given, word);
            words_add(&in_file, quote_options_word(word));
        }
        const struct words flags =
            WORDS("-Xcompiler", str_format("%s,/LAST", words_join(&quoted, ",")));
        words_extend(&given, &flags);
        const char *call = dry_run(&given);
        assert_non_null(call);
        expect_same(words_join(&meant, "|"), host_words_in(call), flags.at[1]);

        write_options(words_join(&in_file, "\n"));
        const struct words through_file = WORDS("-optf", "options", flags.at[0], flags.at[1]);
        expect_same(call, dry_run(&through_file), words_join(&in_file, " "));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_options_file_means_the_same_once_it_is_opened),
        cmocka_unit_test(lists_are_split_where_nvcc_splits_them),
        cmocka_unit_test(what_we_write_arrives_as_it_was_meant),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

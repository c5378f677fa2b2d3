/* The base layer as it is on Windows. */
#include "tests/unit/check.h"
#include "wrapper/base/command_line.h"
#include "wrapper/base/file.h"
#include "wrapper/base/gate.h"
#include "wrapper/base/path.h"
#include "wrapper/base/process.h"
#include "wrapper/base/system.h"
#include "wrapper/base/windows/win32.h"
#include "wrapper/cuda/quoting.h"

static const char *stand_in(void)
{
    return path_join(path_parent(system_self()), "toolkit/bin/nvcc.exe");
}

/* What the stand-in's C runtime makes of the arguments when they go through the program. */
static void expect_to_arrive(const char *program, const struct words *arguments)
{
    struct process process = {
        .argv = WORDS(program, "--echo"),
        .environment = WORDS(str_format("NVCC_SAFE_NVCC=%s", stand_in()), "NVCC_SAFE_DIR=cache"),
        .streams = STREAMS_CAPTURED};
    words_extend(&process.argv, arguments);
    struct output output = {0};
    const struct process_end end = process_run(&process, &output);
    assert_true(process_succeeded(&end));
    const struct text *echo = &output.streams[STREAM_OUT].head;
    size_t offset = 0;
    WORDS_EACH (word, arguments) {
        assert_true(offset < echo->size);
        assert_string_equal(echo->data + offset, *word);
        offset += strlen(*word) + 1;
    }
    assert_int_equal(offset, echo->size);
}

TEST(any_argument_survives_the_quoting)
{
    const char *wrapper = path_join(path_parent(path_parent(system_self())), "nvcc-safe.exe");
    for (int round = 0; round < 20; round++) {
        struct words words = {0};
        for (int count = 0; count < 500; count++)
            words_add(&words, str_format("%s%s%s", random_string("\\\\\\\"\"  \t\nab%^&|<>!'*?", 8),
                                         random_below(4) ? "" : random_word("é 漢 😀"),
                                         random_string("\\\" x", 3)));
        const struct words split = command_line_split(command_line_join(&words));
        assert_true(words_equal(&split, &words));
        expect_to_arrive(round % 2 ? wrapper : stand_in(), &words);
    }
}

TEST(command_lines_split_as_the_c_runtime_documents)
{
    static const char *const cases[][2] = {
        {"\"x y\"\tz", "x y|z"},  {"x\\\\y \"\" z", "x\\\\y||z"}, {"x\\\\\\\"y", "x\\\"y"},
        {"\"x\\\\\" y", "x\\|y"}, {"\"x\"\"y z\" w", "x\"y z|w"}, {"x\"y z", "xy z"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct words words = command_line_split(cases[i][0]);
        assert_string_equal(words_join(&words, "|"), cases[i][1]);
    }
}

TEST(a_root_is_its_own_parent)
{
    static const char *const cases[][3] = {
        {"C:\\a\\b.cu", "C:\\a", "b.cu"},
        {"C:/a", "C:/", "a"},
        {"C:/", "C:/", ""},
        {"C:k.cu", "C:", "k.cu"},
        {"//host/share/a", "//host/share/", "a"},
        {"\\\\host\\share", "\\\\host\\share", ""},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        assert_string_equal(path_parent(cases[i][0]), cases[i][1]);
        assert_string_equal(path_name(cases[i][0]), cases[i][2]);
        assert_string_equal(path_join("D:/elsewhere", cases[i][0]), cases[i][0]);
    }
    assert_string_equal(path_program("C:\\CUDA\\NVCC.EXE"), "nvcc");
}

TEST(backslashes_of_paths_stay)
{
    struct words words = {0};
    assert_true(split_options_file("-IC:\\a\\b -I\"C:\\c d\"\r\nx\\k.obj", &words));
    assert_string_equal(words_join(&words, "|"), "-IC:\\a\\b|-IC:\\c d|x\\k.obj");
    words = split_comma_list("C:\\a,b\\,c");
    assert_string_equal(words_join(&words, "|"), "C:\\a|b\\|c");
    assert_string_equal(quote_options_word("-IC:\\c d"), "\"-IC:\\c d\"");
    assert_null(quote_options_word("-DX=\"a\""));
}

TEST(files_may_have_long_and_foreign_names)
{
    const char *folder = "déjà 漢字";
    while (strlen(folder) < 400)
        folder = path_join(folder, "a-folder-with-a-name-of-some-length");
    const char *path = path_join(folder, "😀.txt");
    struct text content = {0};
    assert_true(file_make_folders(folder) && file_write(path, "old", 3, FILE_DATA) &&
                file_write(path, "a\r\n", 3, FILE_DATA) && file_append(path, "b\n") &&
                file_read(path, 5, &content));
    assert_string_equal(content.data, "a\r\nb\n");
    assert_false(file_read(path, 4, &content));
    assert_true(str_starts(from_wide(to_wide_path(path)), "\\\\?\\"));
    assert_string_equal(file_resolve(path), path_join(system_cwd(), path));
    assert_true(file_same(path, file_resolve(path)) && !file_same(path, folder));
    const struct words names = file_list(folder);
    assert_string_equal(words_join(&names, "|"), "😀.txt");
    assert_true(file_remove("déjà 漢字") && !file_exists("déjà 漢字"));
    assert_false(file_read(path, 5, &content));
    assert_contains(file_error(), "not found");
}

TEST(a_child_that_is_late_is_stopped)
{
    struct output output = {0};
    const struct process process = {
        .argv = WORDS(stand_in(), "--sleep"), .streams = STREAMS_CAPTURED, .timeout_ms = 50};
    assert_int_equal(process_run(&process, &output).ending, ENDED_STOPPED);
}

TEST(a_childs_variables_are_not_ours)
{
    system_set_env("STAND_IN_RELEASE", "11.8");
    struct output output = {0};
    (void)process_run(&(struct process){.argv = WORDS(stand_in(), "--version"),
                                        .environment = WORDS("STAND_IN_RELEASE=1", "OTHER=1",
                                                             "stand_in_release=12.4"),
                                        .streams = STREAMS_CAPTURED},
                      &output);
    assert_contains(output_head(&output, STREAM_OUT), "release 12.4");
    assert_string_equal(system_env("STAND_IN_RELEASE"), "11.8");
    assert_null(system_env("OTHER"));
}

TEST(a_batch_file_gets_no_argument_that_cmd_would_act_on)
{
    const char *script = "@echo %1\r\n";
    assert_true(file_write("a b.cmd", script, strlen(script), FILE_SCRIPT));
    struct output output = {0};
    struct process process = {.argv = WORDS("./a b.cmd", "x&y"), .streams = STREAMS_CAPTURED};
    assert_int_equal(process_run(&process, &output).status, 0);
    assert_string_equal(output_head(&output, STREAM_OUT), "\"x&y\"\r\n");
    words_add(&process.argv, "%PATH%");
    assert_int_equal(process_run(&process, &output).ending, ENDED_NOT_STARTED);
}

TEST(nobody_is_alone_while_another_is_inside_the_gate)
{
    system_set_env("LOCALAPPDATA", system_cwd());
    assert_true(gate_enter(GATE_ALONE, 0));
    gate_leave();
    HANDLE other = win32_open("nvcc-safe.gate", GENERIC_READ, OPEN_EXISTING, 0);
    assert_true(LockFileEx(other, LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &(OVERLAPPED){.Offset = 1}));
    assert_true(gate_enter(GATE_SHARED, 0));
    assert_false(gate_enter(GATE_ALONE, 0));
    gate_leave();
    win32_close(&other);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(any_argument_survives_the_quoting),
        cmocka_unit_test(command_lines_split_as_the_c_runtime_documents),
        cmocka_unit_test(a_root_is_its_own_parent),
        cmocka_unit_test(backslashes_of_paths_stay),
        cmocka_unit_test(files_may_have_long_and_foreign_names),
        cmocka_unit_test(a_child_that_is_late_is_stopped),
        cmocka_unit_test(a_childs_variables_are_not_ours),
        cmocka_unit_test(a_batch_file_gets_no_argument_that_cmd_would_act_on),
        cmocka_unit_test(nobody_is_alone_while_another_is_inside_the_gate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}

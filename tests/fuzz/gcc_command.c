/* The commands of host compilers, and their response files. Each line of the input is a word. */
#include "wrapper/shim/gcc_command.h"
#include "tests/fuzz/fuzz.h"
#include "wrapper/base/command_line.h"
#include "wrapper/cuda/quoting.h"
#include "wrapper/cuda/stage.h"
#include "wrapper/shim/draft.h"

#include <string.h>

static void check_parts(const struct words *argv)
{
    struct words again = WORDS(argv->at[0]);
    const struct parts parts = gcc_command_parts(argv);
    LIST_EACH (const struct part, part, &parts)
        words_extend(&again, &part->words);
    if (!words_equal(&again, argv))
        abort();
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mem_mark mark = mem_mark();
    const struct text text = fuzz_text(data, size);
    const struct words words = words_split(text.data, "\n");
    struct words argv = WORDS("gcc");
    words_extend(&argv, &words);
    check_parts(&argv);
    (void)stage_identify(&argv);
    (void)draft_output_of(&argv);
    /* A response file would be read from the disk. */
    if (!strchr(text.data, '@'))
        (void)draft_redirect(&argv, &(struct draft){"k.o", "k.~draft"});

    (void)split_response_file(text.data);
    (void)text_from_utf16(&text);
    const struct words split = command_line_split(command_line_join(&words));
    if (!words_equal(&split, &words))
        abort();
    mem_release(mark);
    return 0;
}

/* The outline of C and C++, and the operations on its tokens. */
#include "wrapper/syntax/outline.h"
#include "tests/fuzz/fuzz.h"
#include "wrapper/syntax/arch_tests.h"
#include "wrapper/syntax/device_symbols.h"
#include "wrapper/syntax/objects.h"

static void require(bool holds)
{
    if (!holds)
        abort();
}

/* No operation leads out of the list. */
static void check_operations(const struct tokens *tokens)
{
    enum { MOST = 300 };
    struct objects walk = {0};
    for (size_t i = 0; i < tokens->count && i < MOST; i++) {
        const struct tokens argument = tokens_argument(tokens, i, i % 3);
        require(argument.at + argument.count <= tokens->at + tokens->count);
        require(tokens_closing(tokens, i) <= tokens->count && tokens_opening(tokens, i) <= i);
        require(tokens_statement_start(tokens, i) <= i && tokens_name_start(tokens, i) <= i);
        require(tokens_statement_end(tokens, i) <= tokens->count);
        (void)tokens_start_statement(tokens, i);
        objects_follow(&walk, &tokens->at[i]);
        const char *object = objects_continued(&walk);
        require(!object ||
                slice_holds(slice_spanning(tokens->at->text, tokens->at[i].text), object));
    }
}

/* Functions follow each other, and each is found by its name. */
static void check_functions(const struct outline *outline)
{
    size_t next = 0;
    LIST_EACH (const struct definition, function, &outline->functions) {
        require(next <= function->start && function->start <= function->name);
        require(function->name < function->open && function->open < function->close);
        require(outline_function_at(outline, function->name) == function);
        next = function->close + 1;
    }
    require(next <= outline->code.count);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mem_mark mark = mem_mark();
    const struct text text = fuzz_text(data, size);
    const struct outline outline = outline_read(&text);
    require(outline.top >= text_string(&text) && outline.top <= text_string(&text) + text.size);
    check_functions(&outline);
    LIST_EACH (const struct tokens, tokens, &outline.all_code)
        check_operations(tokens);
    (void)device_symbols_read(&outline.code);
    struct arch_aliases aliases = {0};
    const struct ladders ladders = ladders_read(&text, "k.cu", 75, &aliases);
    LIST_EACH (const struct ladder, ladder, &ladders)
        require(ladder_taken(ladder, 90) < (int)ladder->branches.count);
    mem_release(mark);
    return 0;
}

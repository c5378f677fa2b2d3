/* The lexer of C and C++, and all that reads source with it. */
#include "tests/fuzz/fuzz.h"
#include "tests/unit/subjects.h"
#include "wrapper/edit/nvrtc_uses.h"
#include "wrapper/edit/signs.h"
#include "wrapper/syntax/header_macros.h"

/* Tokens are never empty, and follow each other inside the text, which needs no NUL after it. */
static void check_tokens(const uint8_t *data, size_t size)
{
    const struct slice whole = {(const char *)data, size};
    struct lexer lexer = lexer_start(whole, (struct place){.line = 1});
    const char *end = whole.at;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;
         end = slice_end(token.text).at)
        if (!token.text.size || token.text.at < end ||
            slice_end(token.text).at > slice_end(whole).at)
            abort();
}

static void read_signs(const struct text *text)
{
    const struct words words =
        WORDS("a()", "b(2)", "c<>", "a.d", "e::*", "e::a", text_string(text));
    const struct source source = source_open(text, "k.cu");
    struct signs signs = {0};
    struct sign sign;
    WORDS_EACH (word, &words)
        if (sign_parse(&sign, *word) && sign_may_show(&sign, text_string(text)))
            signs_add_unless_excepted(&signs, &(struct signs){&sign, 1, 1}, &source);
    (void)signs_sure_errors(&signs, &source);
    (void)source_headers(&source);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mem_mark mark = mem_mark();
    const struct text text = fuzz_text(data, size);
    check_tokens(data, size);
    read_signs(&text);
    const struct results symbols =
        edits_run(&bench_new(RULE_SYMBOL_BY_NAME, &text)->subject, READS_HOST_PASS);
    if (replacements_apply(&symbols.replacements, &text).text.size != size)
        abort();
    struct bench *bench = bench_new(NULL, &text);
    (void)bench_edit(bench, READS_HOST_PASS | READS_DEVICE_PASS | READS_STUB, NULL);
    (void)bench_edit(bench, READS_PTX, NULL);
    bench->facts.guard_folder = "guard";
    bench->subject.twins = WORDS("k_nvcc_safe_64");
    (void)bench_edit(bench, READS_GENERATED, NULL);
    (void)bench_edit(bench, READS_FINAL_STUB, NULL);
    (void)header_macros_of(&text, LANGUAGE_C);
    (void)nvrtc_old_use(&text, 75, bench->tools.read_file);
    mem_release(mark);
    return 0;
}

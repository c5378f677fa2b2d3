#include "wrapper/edit/nvrtc_uses.h"

#include "wrapper/base/path.h"
#include "wrapper/edit/edit.h"

#include <string.h>

/* A bare "sm_35" is as often a row of some table, so it counts only beside a bare "-arch". */
static const char *dead_target(struct slice string, int lowest, bool has_bare_option)
{
    enum { LONGEST = 40 };
    const char *word = string.size < LONGEST ? str_trim(slice_string(string)) : "";
    const bool is_option = str_starts(word, "-arch=") || str_starts(word, "--gpu-architecture=");
    const char *value = is_option ? strchr(word, '=') : NULL;
    /* An array's initialiser may be cut into the operands of instructions. */
    const char *piece = strstr(word, "mpute_");
    struct code code;
    if (piece && (piece == word || piece[-1] != 'o') &&
        code_parse(str_format("co%.8s", piece), &code) && code.arch.number >= 20 &&
        code.arch.number < lowest)
        return code_name(code);
    if (!code_parse(value ? value + 1 : word, &code) || code.arch.number >= lowest)
        return NULL;
    return value || has_bare_option || code.kind == CODE_PTX ? code_name(code) : NULL;
}

/*
 * Code that has the newer forms too chooses between them by itself.
 *
 * Takes:  "sum += __shfl_down(sum, 1);"
 * Leaves: "sum += __shfl_down_sync(~0u, sum, 1);"
 */
static struct token old_intrinsic(struct slice code, struct place place)
{
    if (!slice_contains(code, "__") || !slice_contains(code, "("))
        return (struct token){0};
    const struct tokens tokens = tokens_read(lexer_start(code, place));
    if (tokens_have(tokens, "__shfl_sync __shfl_up_sync __shfl_down_sync __shfl_xor_sync "
                            "__any_sync __all_sync __ballot_sync"))
        return (struct token){0};
    /* The votes had names without underscores too, which mean that only in a kernel's source. */
    const bool is_kernel = slice_contains(code, "__global__");
    LIST_EACH (const struct token, token, &tokens) {
        if (!token_has_arguments(token))
            continue;
        const bool is_early_vote = is_kernel && token_among(token, "any all ballot") &&
                                   token_among(token - 1, "= ( ! return");
        if (is_early_vote ||
            token_among(token, "__shfl __shfl_up __shfl_down __shfl_xor __any __all __ballot"))
            return *token;
    }
    return (struct token){0};
}

static struct finding use_in(struct slice string, int lowest, bool has_bare_option,
                             struct text (*read_file)(const char *path))
{
    enum { SHORTEST = 4, LONGEST_PATH = 300 };
    struct finding finding = {.rule = RULE_OLD_NVRTC};
    if (string.size < SHORTEST)
        return finding;
    const char *target = slice_contains(string, "ute_") || slice_contains(string, "sm_")
                             ? dead_target(string, lowest, has_bare_option)
                             : NULL;
    /* An object has a great many strings, and the tokens of each are needed only once. */
    const struct mem_mark mark = mem_mark();
    struct token intrinsic = old_intrinsic(string, (struct place){0});
    mem_release(mark);
    if (string.size < LONGEST_PATH && slice_contains(string, ".cu") &&
        str_among(path_extension(slice_string(string)), ".cu .cuh")) {
        const struct text file = read_file(slice_string(string));
        intrinsic = old_intrinsic(slice_of_text(&file), (struct place){string, 1});
    }
    if (target)
        finding.words = str_format("the program may ask NVRTC for %s", target);
    else if (intrinsic.text.size)
        finding.words =
            str_format("the program may give NVRTC a call of %s", slice_string(intrinsic.text));
    finding.place = intrinsic.place;
    return finding;
}

/* The next run of printable characters, after which `at` stands. */
static struct slice take_string(const char **at, const char *end)
{
    const char *start = *at;
    while (*at < end && (char_is_space(**at) || (**at >= ' ' && **at <= '~')))
        ++*at;
    return slice_between(start, *at);
}

struct finding nvrtc_old_use(const struct text *object, int lowest,
                             struct text (*read_file)(const char *path))
{
    const struct slice whole = slice_of_text(object);
    struct finding finding = {0};
    const char *end = slice_contains(whole, "nvrtcCompileProgram") ? slice_end(whole).at : whole.at;
    bool has_bare_option = false;
    for (const char *at = whole.at; at < end && !has_bare_option; at++)
        has_bare_option = slice_among(take_string(&at, end), "-arch --gpu-architecture");
    for (const char *at = whole.at; at < end && !finding.words; at++)
        finding = use_in(take_string(&at, end), lowest, has_bare_option, read_file);
    return finding;
}

struct text nvrtc_strings_of(const struct text *source)
{
    struct text strings = {0};
    struct lexer lexer = lexer_of(source);
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        const size_t prefix = token.kind == TOKEN_LITERAL ? strcspn(token.text.at, "\"'") + 1 : 0;
        if (prefix && prefix < token.text.size)
            text_add_bytes(&strings, token.text.at + prefix, token.text.size - prefix - 1);
        else
            text_format(&strings, "%c%s%c", 0,
                        slice_starts(token.text, "nvrtc") ? slice_string(token.text) : "", 0);
    }
    return strings;
}

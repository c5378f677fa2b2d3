#include "wrapper/syntax/header_macros.h"

#include "wrapper/syntax/lexer.h"

/* g++ asks for every feature itself, and nvcc reads the runtime's header before any CUDA unit. */
static const struct family {
    const char *names;
    /* How the system headers that heed them start, or NULL for all. Any of the project's may too.
     */
    const char *readers;
    enum language last; /* it counts in this language and those before it */
} families[] = {
    {"_GNU_SOURCE _DEFAULT_SOURCE _BSD_SOURCE _SVID_SOURCE _XOPEN_SOURCE _POSIX_SOURCE "
     "_POSIX_C_SOURCE _ISOC99_SOURCE _ISOC11_SOURCE _LARGEFILE64_SOURCE",
     NULL, LANGUAGE_C},
    {"NDEBUG", "assert cassert", LANGUAGE_CXX},
    {"CUDA_API_PER_THREAD_DEFAULT_STREAM", "cu helper_", LANGUAGE_CXX},
    {"THRUST_DEVICE_SYSTEM THRUST_HOST_SYSTEM THRUST_DEBUG_SYNC CUB_STDERR", "thrust/ cub/",
     LANGUAGE_CUDA},
};

/* Of the conditions, only a macro's own guard and a test for Linux are known to hold. */
static bool surely_holds(const struct family *family, const struct token *keyword,
                         struct lexer *rest)
{
    bool negated = token_is(keyword, "ifndef");
    bool asks_defined = !token_is(keyword, "if");
    struct token name = {0};
    for (struct token token; (token = lexer_next(rest)).kind != TOKEN_END;) {
        if (token_among(&token, "( )"))
            continue;
        if (name.kind != TOKEN_END)
            return false;
        if (token_is(&token, "!"))
            negated = !negated;
        else if (token_is(&token, "defined"))
            asks_defined = true;
        else
            name = token;
    }
    return asks_defined && token_among(&name, negated ? family->names : "__linux __linux__");
}

static bool includes_reader(const struct family *family, struct lexer *rest)
{
    const struct token opening = lexer_next(rest);
    if (!token_is(&opening, "<") || !family->readers)
        return true;
    const struct words readers = words_split(family->readers, " ");
    WORDS_EACH (reader, &readers)
        if (slice_starts(slice_between(rest->next, rest->end), *reader))
            return true;
    return false;
}

static void read_definition(const struct family *family, struct lexer *rest, struct words *macros)
{
    const struct token name = lexer_next(rest);
    const struct token value = lexer_next(rest);
    if (token_among(&name, family->names) && value.kind <= TOKEN_NUMBER &&
        lexer_next(rest).kind == TOKEN_END)
        words_add(macros, str_format("%s=%s", slice_string(name.text), slice_string(value.text)));
}

static void read_family(const struct family *family, struct lexer lexer, struct words *macros)
{
    size_t depth = 0;
    size_t sure_depth = 0;
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_DIRECTIVE)
            continue;
        struct lexer rest = lexer_within(&token);
        const struct token keyword = lexer_next(&rest);
        if (token_among(&keyword, "if ifdef ifndef")) {
            sure_depth += sure_depth == depth && surely_holds(family, &keyword, &rest);
            depth++;
        } else if (depth && (slice_starts(keyword.text, "el") || token_is(&keyword, "endif"))) {
            sure_depth -= sure_depth == depth;
            depth -= token_is(&keyword, "endif");
        } else if (token_is(&keyword, "include") && includes_reader(family, &rest)) {
            return;
        } else if (sure_depth == depth && token_is(&keyword, "define")) {
            read_definition(family, &rest, macros);
        }
    }
}

struct words header_macros_of(const struct text *written, enum language language)
{
    const struct lexer lexer =
        lexer_start((struct slice){text_string(written), written->size}, (struct place){0});
    struct words macros = {0};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (language <= families[i].last)
            read_family(&families[i], lexer, &macros);
    return macros;
}

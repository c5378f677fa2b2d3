#include "wrapper/syntax/header_macros.h"

#include "wrapper/syntax/conditionals.h"

/* g++ asks for every feature itself, and nvcc reads the runtime's header before any CUDA unit. */
static const struct family {
    const char *names;
    /* How the system headers that read them start, or NULL for all. The project's may too. */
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

/*
 * The family's own macros count as not defined yet, and the system as Linux.
 *
 * Takes:  #define NDEBUG under #ifndef NDEBUG
 * Leaves: #define NDEBUG under #ifdef FAST
 */
static struct macro_state before_headers(void *family, const struct token *name)
{
    if (token_among(name, ((const struct family *)family)->names))
        return (struct macro_state){.defined = NEVER};
    return (struct macro_state){.defined =
                                    token_among(name, "__linux __linux__") ? SURELY : PERHAPS};
}

static bool may_read(const struct family *family, struct slice header)
{
    if (!slice_starts(header, "<") || !family->readers)
        return true;
    const struct words readers = words_split(family->readers, " ");
    WORDS_EACH (reader, &readers)
        if (str_starts(header_name(header), *reader))
            return true;
    return false;
}

static void add_if_simple(const struct family *family, struct macro macro, struct words *macros)
{
    const struct token value = lexer_next(&macro.body);
    const bool is_simple = value.kind <= TOKEN_NUMBER && lexer_next(&macro.body).kind == TOKEN_END;
    if (is_simple && token_among(&macro.name, family->names))
        words_add(macros,
                  str_format("%s=%s", slice_string(macro.name.text), slice_string(value.text)));
}

static void read_family(struct family family, struct lexer lexer, struct words *macros)
{
    struct conditionals conditionals = {.known = {before_headers, &family}};
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        const enum directive_kind kind = conditionals_follow(&conditionals, &token);
        if (kind == DIRECTIVE_INCLUDE && may_read(&family, directive_header(&token)))
            return;
        if (kind == DIRECTIVE_DEFINE && conditionals_certainty(&conditionals) == SURELY)
            add_if_simple(&family, directive_macro(&token), macros);
    }
}

struct words header_macros_of(const struct text *written, enum language language)
{
    struct words macros = {0};
    for (size_t i = 0; i < COUNT_OF(families); i++)
        if (language <= families[i].last)
            read_family(families[i], lexer_of(written), &macros);
    return macros;
}

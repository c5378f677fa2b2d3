#include "wrapper/intercept/namesakes.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"

#include <string.h>

static bool holds(const struct text *content, const char *wanted)
{
    const size_t size = strlen(wanted);
    const char *const end = text_string(content) + content->size;
    for (const char *at = text_string(content); (at = memchr(at, *wanted, (size_t)(end - at)));
         at++)
        if ((size_t)(end - at) >= size && memcmp(at, wanted, size) == 0)
            return true;
    return false;
}

static bool has_compilers_input(const struct words *arguments)
{
    WORDS_EACH (word, arguments)
        if (**word == '@' || str_starts(*word, "-x") || str_starts(*word, "-l") ||
            str_among(str_lower(path_extension(*word)),
                      ".c .cc .cp .cpp .cxx .c++ .cu .h .hh .hpp .hxx .i .ii .o .lo .obj .a .so"))
            return true;
    return false;
}

bool only_has_compiler_name(const char *path, const struct words *arguments)
{
    /* The variables that gcc, clang and the programs that stand in front of them read. */
    static const char *const marks[] = {"GCC_EXEC_PREFIX", "CCC_OVERRIDE_OPTIONS", "CCACHE_",
                                        "DISTCC_", "ICECC_"};
    /* The link and its target both have a compiler's name, so the large file need not be read. */
    const char *target = file_resolve(path);
    const char *name = path_name(target ? target : path);
    if (!str_equal(name, path_name(path)) &&
        (strstr(name, "gcc") || strstr(name, "g++") || strstr(name, "clang")))
        return false;
    struct text content = {0};
    if (!file_view(path, (size_t)1 << 30, &content))
        return false;
    /* A script may run a compiler, so only its arguments can show what it is. */
    if (!str_starts(text_string(&content), "\177ELF"))
        return !has_compilers_input(arguments);
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (holds(&content, marks[i]))
            return false;
    return true;
}

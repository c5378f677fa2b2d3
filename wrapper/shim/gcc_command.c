#include "wrapper/shim/gcc_command.h"

#include "wrapper/base/path.h"

#include <string.h>

static enum role role_of(const char *word, const char *language)
{
    static const char *const preprocessor[] = {"-I", "-D", "-U", "-M", "-Wp,", "-i"};
    for (size_t i = 0; i < COUNT_OF(preprocessor); i++)
        if (str_starts(word, preprocessor[i]))
            return ROLE_PREPROCESS;
    if (*word == '-')
        return strchr("olLx", word[1]) || str_starts(word, "-Wl,") ||
                       str_among(word, "-c -S -shared -Xlinker")
                   ? ROLE_COMPILE
                   : ROLE_BOTH;
    if (*word == '@')
        return ROLE_BOTH;
    const bool is_source = language ? str_among(language, "c c++")
                                    : str_among(path_extension(word), ".c .cc .cpp .cxx .C .c++");
    return is_source ? ROLE_SOURCE : ROLE_COMPILE;
}

struct parts gcc_command_parts(const struct words *argv)
{
    static const char with_value[] =
        "-o -x -I -D -U -L -l -MF -MT -MQ -include -imacros -isystem -iquote -idirafter -isysroot "
        "-Xlinker -Xclang -Xassembler -Xpreprocessor --param --sysroot -target -u -z -T -B";
    struct parts parts = {0};
    const char *language = NULL;
    for (size_t i = 1; i < argv->count; i++) {
        const char *word = argv->at[i];
        struct part part = {role_of(word, language), WORDS(word), language};
        if (str_among(word, with_value) && i + 1 < argv->count)
            words_add(&part.words, argv->at[++i]);
        if (str_starts(word, "-x")) {
            language = word[2] ? word + 2 : argv->at[i];
            language = str_equal(language, "none") ? NULL : language;
        }
        LIST_PUSH(&parts, part);
    }
    return parts;
}

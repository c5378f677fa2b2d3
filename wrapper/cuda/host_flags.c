#include "wrapper/cuda/host_flags.h"

#include "wrapper/base/command_line.h"
#include "wrapper/base/system.h"
#include "wrapper/cuda/quoting.h"

#include <string.h>

/* nvcc.exe only splits the list, and leaves its quotes and backslashes for MSVC to read. */
static const char *read_windows_piece(const char *start, struct text *plain)
{
    const char *rest = start;
    while (*rest && *rest != ',' && !char_is_space(*rest)) {
        const char *after = *rest == '"' ? windows_quotes_end(rest) : rest + 1;
        rest = after ? after : rest + strlen(rest);
    }
    const struct words words = command_line_split(str_slice(start, (size_t)(rest - start)));
    text_add(plain, words_join(&words, " "));
    return rest;
}

/* Reads up to the next comma or space that is not protected. */
static const char *read_piece(const char *rest, struct text *plain)
{
    if (platform.windows)
        return read_windows_piece(rest, plain);
    char quote = '\0';
    for (; *rest && (quote || (*rest != ',' && !char_is_space(*rest))); rest++) {
        if (*rest == '\\' && rest[1])
            text_add_char(plain, *++rest);
        else if (*rest == quote)
            quote = '\0';
        else if (!quote && (*rest == '"' || *rest == '\''))
            quote = *rest;
        else
            text_add_char(plain, *rest);
    }
    return rest;
}

/* Such as a sanitizer's, as opposed to an option or a file. */
static bool is_plain_name(const char *piece)
{
    const char after = piece[strspn(piece, "abcdefghijklmnopqrstuvwxyz-")];
    return *piece != '-' && (!after || after == ',' || char_is_space(after));
}

/*
 * Whether what follows a comma still belongs to a flag that has commas of its own. In
 * `-Wl,-z,now,-fPIC` all does but -fPIC.
 */
static bool continues(const char *flag, const char *next)
{
    static const struct {
        const char *start;
        const char *own_options; /* how the tool's own options start */
    } families[] = {
        {"-Wl", "-- -z -rpath -soname -B -O1 -E -Map -T -L -l -export -no- -whole -as-needed"},
        {"-Wp", "-D -U -M"},
        {"-Wa", "-- -a -mbig-obj -mbranches -mrelax"},
        {"-fsanitize=", ""},
        {"-fno-sanitize", ""},
        {"-fsanitize-recover=", ""},
    };
    if (!*next || *next == ',' || char_is_space(*next))
        return false;
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        const char *after = str_after(flag, families[i].start);
        const bool passes_on = families[i].own_options[0] != '\0';
        if (!after || (passes_on && *after && *after != ','))
            continue;
        if (passes_on ? !*after || !strchr("-\"", *next) : is_plain_name(next))
            return true;
        const struct words starts = words_split(families[i].own_options, " ");
        WORDS_EACH (start, &starts)
            if (str_starts(next, *start))
                return true;
    }
    return false;
}

struct host_flags host_flags_parse(const char *value)
{
    struct host_flags flags = {0};
    for (;;) {
        const char *start = value + strspn(value, ", \t\n\v\f\r");
        if (!*start)
            return flags;
        struct host_flag flag = {.before = str_slice(value, (size_t)(start - value))};
        struct text plain = {0};
        value = read_piece(start, &plain);
        /* If the author escaped one comma, the next unescaped one is meant to end the flag. */
        const bool may_be_torn = *start == '-' && !strchr(text_string(&plain), ',');
        while (may_be_torn && *value == ',' && continues(text_string(&plain), value + 1)) {
            flag.torn = true;
            text_add_char(&plain, ',');
            value = read_piece(value + 1, &plain);
        }
        flag.written = str_slice(start, (size_t)(value - start));
        flag.plain = text_string(&plain);
        LIST_PUSH(&flags, flag);
    }
}

const char *host_flags_print(const struct host_flags *flags)
{
    struct text value = {0};
    LIST_EACH (const struct host_flag, flag, flags)
        if (flag->written)
            text_format(&value, "%s%s", value.size ? flag->before : "", flag->written);
    return value.data;
}

const char *host_flag_quote(const char *plain, enum host_family host)
{
    if (platform.windows)
        return quote_for_msvc(plain);
    if (host != HOST_MSVC)
        return quote_list_item(shell_quote(plain));
    return quote_list_item(strpbrk(plain, " \t&|<>^") ? str_format("\"%s\"", plain) : plain);
}

bool host_flag_is_link(const char *plain)
{
    return str_among(plain, "/link -link");
}

#include "wrapper/cuda/quoting.h"

#include "wrapper/base/command_line.h"
#include "wrapper/base/system.h"

#include <string.h>

static const char *skip_spaces(const char *string)
{
    while (char_is_space(*string))
        string++;
    return string;
}

const char *windows_quotes_end(const char *opening)
{
    for (const char *c = opening + 1; *c; c++)
        if (*c == '"' && c[-1] != '\\')
            return c + 1;
    return NULL;
}

/*
 * Reads up to a separator outside quotes, as nvcc.exe does, and takes off the quotes that group.
 * Returns where it stopped, or NULL after a quote that is not closed.
 */
static const char *read_windows_word(const char *rest, const char *separators, struct text *word)
{
    while (*rest && !strchr(separators, *rest)) {
        if (*rest != '"') {
            text_add_char(word, *rest++);
            continue;
        }
        const char *end = windows_quotes_end(rest);
        if (!end)
            return NULL;
        text_add_bytes(word, rest + 1, (size_t)(end - rest) - 2);
        rest = end;
    }
    return rest;
}

enum word_form { WORD_AS_WRITTEN, WORD_WITHOUT_QUOTES };

static bool split_windows_words(const char *content, enum word_form form, struct words *words)
{
    while (*(content = skip_spaces(content))) {
        struct text word = {0};
        const char *end = read_windows_word(content, " \t\n\v\f\r", &word);
        if (!end)
            return false;
        words_add(words, form == WORD_AS_WRITTEN ? str_slice(content, (size_t)(end - content))
                                                 : text_string(&word));
        content = end;
    }
    return true;
}

const char *without_utf8_mark(const char *content)
{
    const char *rest = str_after(content, "\xef\xbb\xbf");
    return rest ? rest : content;
}

/* nvcc's second pass over a word of an options file. */
static const char *without_bare_quotes(const char *word)
{
    struct text plain = {0};
    for (const char *c = word; *c; c++)
        if (*c != '"' || (c > word && c[-1] == '\\'))
            text_add_char(&plain, *c);
    return text_string(&plain);
}

bool split_options_file(const char *content, struct words *words)
{
    if (platform.windows)
        return split_windows_words(content, WORD_WITHOUT_QUOTES, words);
    struct text word = {0};
    while (*(content = skip_spaces(content))) {
        bool quoted = false;
        text_clear(&word);
        for (; *content && (quoted || !char_is_space(*content)); content++) {
            if (*content == '\\' && content[1])
                content++;
            else if (*content == '"')
                quoted = !quoted;
            text_add_char(&word, *content);
        }
        if (quoted)
            return false;
        words_add(words, without_bare_quotes(text_string(&word)));
    }
    return true;
}

bool split_flags_variable(const char *value, struct words *words)
{
    if (platform.windows)
        return split_windows_words(value, WORD_AS_WRITTEN, words);
    while (*(value = skip_spaces(value))) {
        const char *start = value;
        bool quoted = false;
        for (; *value && (quoted || !char_is_space(*value)); value++) {
            if (*value == '\\' && quoted && value[1])
                value++;
            else if (*value == '"')
                quoted = !quoted;
        }
        if (quoted)
            return false;
        words_add(words, str_slice(start, (size_t)(value - start)));
    }
    return true;
}

struct words split_response_file(const char *content)
{
    struct words words = {0};
    while (*(content = skip_spaces(content))) {
        struct text word = {0};
        char quote = '\0';
        for (; *content && (quote || !char_is_space(*content)); content++) {
            if (*content == '\\' && content[1])
                text_add_char(&word, *++content);
            else if (*content == quote)
                quote = '\0';
            else if (!quote && strchr("'\"", *content))
                quote = *content;
            else
                text_add_char(&word, *content);
        }
        words_add(&words, text_string(&word));
    }
    return words;
}

struct words split_native_response_file(const char *content)
{
    content = without_utf8_mark(content);
    if (!platform.windows)
        return split_response_file(content);
    struct words words = {0};
    const struct words lines = words_split(content, "\r\n");
    WORDS_EACH (line, &lines) {
        const struct words more = command_line_split(*line);
        words_extend(&words, &more);
    }
    return words;
}

struct words split_macro_list(const char *value)
{
    struct words items = {0};
    while (*value) {
        struct text item = {0};
        bool quoted = false;
        for (; *value && (quoted || *value != ','); value++) {
            if (*value == '\\' && value[1])
                text_add_char(&item, *++value);
            else if (*value == '"')
                quoted = !quoted;
            else
                text_add_char(&item, *value);
        }
        if (item.size)
            words_add(&items, item.data);
        value += *value == ',';
    }
    return items;
}

struct words split_comma_list(const char *value)
{
    if (!platform.windows)
        return split_macro_list(value);
    struct words items = {0};
    while (value && *(value += strspn(value, ", \t"))) {
        struct text item = {0};
        const char *end = read_windows_word(value, ",", &item);
        /* Spaces before a comma are no part of the item, unless they are in quotes. */
        size_t spaces = 0;
        while (end && char_is_space(*(end - spaces - 1)) && spaces < item.size)
            spaces++;
        if (item.size > spaces)
            words_add(&items, str_slice(item.data, item.size - spaces));
        value = end;
    }
    return items;
}

static const char *with_backslashes(const char *string, const char *special)
{
    struct text escaped = {0};
    for (; *string; string++) {
        if (strchr(special, *string))
            text_add_char(&escaped, '\\');
        text_add_char(&escaped, *string);
    }
    return text_string(&escaped);
}

/* A folder's last backslash goes behind the closing quote, which it would otherwise protect. */
static const char *in_windows_quotes(const char *word)
{
    size_t size = strlen(word);
    while (size && word[size - 1] == '\\')
        size--;
    return str_format("\"%s\"%s", str_slice(word, size), word + size);
}

const char *quote_for_msvc(const char *word)
{
    if (*word && !strpbrk(word, " \t,\"&|<>^()"))
        return word;
    struct text escaped = {0};
    for (const char *c = word; *c; c++) {
        /* To MSVC, backslashes are special only in front of a quote. */
        if (*c == '"' || (*c == '\\' && c[strspn(c, "\\")] == '"'))
            text_add_char(&escaped, '\\');
        text_add_char(&escaped, *c);
    }
    return in_windows_quotes(text_string(&escaped));
}

const char *quote_list_item(const char *item)
{
    if (platform.windows)
        return strchr(item, ',') ? in_windows_quotes(item) : item;
    return with_backslashes(item, "\\,\"");
}

/* nvcc.exe reads the file in the ANSI code page, so only ASCII is written to it. */
static const char *quote_for_windows(const char *word)
{
    for (const char *c = word; *c; c++)
        if (*c < ' ' || *c > '~')
            return NULL;
    return !*word || strpbrk(word, " \"") ? in_windows_quotes(word) : word;
}

const char *quote_options_word(const char *word)
{
    if (!str_equal(word, without_bare_quotes(word)))
        return NULL;
    if (platform.windows)
        return quote_for_windows(word);
    return *word ? with_backslashes(word, "\\\" \t\n\v\f\r") : "\"\"";
}

#include "wrapper/base/words.h"

#include "wrapper/base/command_line.h"
#include "wrapper/base/system.h"

#include <stdlib.h>
#include <string.h>

struct words words_of(const char *const *strings)
{
    struct words words = {0};
    for (; *strings; strings++)
        words_add(&words, *strings);
    return words;
}

struct words words_from(const struct words *words, size_t first)
{
    struct words rest = {0};
    for (size_t i = first; i < words->count; i++)
        words_add(&rest, words->at[i]);
    return rest;
}

struct words words_except(const struct words *words, const char *unwanted)
{
    struct words rest = {0};
    WORDS_EACH (word, words)
        if (!str_equal(*word, unwanted))
            words_add(&rest, *word);
    return rest;
}

struct words words_split(const char *string, const char *separators)
{
    struct words words = {0};
    while (*(string += strspn(string, separators))) {
        const size_t size = strcspn(string, separators);
        words_add(&words, str_slice(string, size));
        string += size;
    }
    return words;
}

void words_add(struct words *words, const char *word)
{
    LIST_PUSH(words, word);
}

bool words_add_once(struct words *words, const char *word)
{
    if (words_contain(words, word))
        return false;
    words_add(words, word);
    return true;
}

void words_extend(struct words *words, const struct words *more)
{
    WORDS_EACH (word, more)
        words_add(words, *word);
}

static int compare(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

void words_sort(struct words *words)
{
    if (words->count)
        qsort(words->at, words->count, sizeof *words->at, compare);
}

bool words_contain(const struct words *words, const char *word)
{
    WORDS_EACH (other, words)
        if (str_equal(*other, word))
            return true;
    return false;
}

bool words_equal(const struct words *a, const struct words *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (!str_equal(a->at[i], b->at[i]))
            return false;
    return true;
}

const char *words_join(const struct words *words, const char *separator)
{
    struct text text = {0};
    for (size_t i = 0; i < words->count; i++) {
        text_add(&text, i ? separator : "");
        text_add(&text, words->at[i]);
    }
    return text_string(&text);
}

const char *shell_quote(const char *word)
{
    if (platform.windows)
        return command_line_quote(word);
    bool plain = *word != '\0';
    for (const char *c = word; *c; c++)
        plain = plain && (char_is_word(*c) || strchr("-+=/.,:@%", *c));
    return plain ? word : str_format("'%s'", str_replace(word, "'", "'\\''"));
}

const char *words_quote(const struct words *words)
{
    struct words quoted = {0};
    WORDS_EACH (word, words)
        words_add(&quoted, shell_quote(*word));
    return words_join(&quoted, " ");
}

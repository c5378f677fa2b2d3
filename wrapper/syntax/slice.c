#include "wrapper/syntax/slice.h"

#include <string.h>

struct slice slice_of(const char *string)
{
    return (struct slice){string, strlen(string)};
}

struct slice slice_between(const char *start, const char *end)
{
    return (struct slice){start, (size_t)(end - start)};
}

struct slice slice_start(struct slice slice)
{
    return (struct slice){slice.at, 0};
}

struct slice slice_end(struct slice slice)
{
    return (struct slice){slice.at + slice.size, 0};
}

bool slice_equal(struct slice a, struct slice b)
{
    return a.size == b.size && (!a.size || (*a.at == *b.at && memcmp(a.at, b.at, a.size) == 0));
}

bool slice_is(struct slice slice, const char *word)
{
    return (!slice.size || *slice.at == *word) && slice_equal(slice, slice_of(word));
}

bool slice_among(struct slice slice, const char *list)
{
    while (*list) {
        const char *end = list;
        while (*end && *end != ' ')
            end++;
        if (slice_equal(slice, slice_between(list, end)))
            return true;
        list = end + (*end == ' ');
    }
    return false;
}

bool slice_starts(struct slice slice, const char *prefix)
{
    const struct slice wanted = slice_of(prefix);
    return slice.size >= wanted.size && slice_equal((struct slice){slice.at, wanted.size}, wanted);
}

bool slice_contains(struct slice slice, const char *part)
{
    const size_t size = strlen(part);
    if (!size)
        return true;
    for (size_t i = 0; i + size <= slice.size; i++) {
        const char *found = memchr(slice.at + i, *part, slice.size - size - i + 1);
        if (!found || memcmp(found, part, size) == 0)
            return found != NULL;
        i = (size_t)(found - slice.at);
    }
    return false;
}

const char *slice_string(struct slice slice)
{
    return str_slice(slice.at, slice.size);
}

bool slice_to_number(struct slice slice, uint64_t *number)
{
    static const char digits[] = "0123456789abcdef";
    const bool negative = slice_starts(slice, "-");
    size_t at = negative;
    if (at == slice.size || !char_is_digit(slice.at[at]))
        return false;
    const bool hexadecimal = slice.size > at + 2 && (slice.at[at + 1] | ' ') == 'x';
    const size_t base = hexadecimal ? 16 : 10;
    uint64_t value = 0;
    for (at += hexadecimal ? 2 : 0; at < slice.size; at++) {
        const int lower = slice.at[at] | ' ';
        const char *digit = memchr(digits, lower, base);
        if (digit)
            value = value * base + (uint64_t)(digit - digits);
        else if (lower != 'u' && lower != 'l' && lower != '\'')
            return false;
    }
    *number = negative ? 0 - value : value;
    return true;
}

const char *place_file(struct place place)
{
    struct text name = {0};
    for (size_t i = 0; i < place.file.size; i++) {
        const char *at = place.file.at + i;
        i += *at == '\\' && i + 1 < place.file.size && (at[1] == '\\' || at[1] == '"');
        text_add_char(&name, place.file.at[i]);
    }
    return text_string(&name);
}

const char *place_name(struct place place)
{
    return place.line ? str_format("%s:%u", place_file(place), place.line) : place_file(place);
}

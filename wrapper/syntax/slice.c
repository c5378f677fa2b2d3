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

struct slice slice_of_text(const struct text *text)
{
    return (struct slice){text_string(text), text->size};
}

struct slice slice_spanning(struct slice first, struct slice last)
{
    return slice_between(first.at, last.at + last.size);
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

bool slice_holds(struct slice slice, const char *at)
{
    return at >= slice.at && at < slice.at + slice.size;
}

size_t slice_map_number(struct map *map, size_t owner, struct slice key)
{
    char string[128] = "";
    if (key.size >= sizeof string)
        return map_number(map, owner, slice_string(key));
    memcpy(string, key.at, key.size);
    return map_number(map, owner, string);
}

void *table_grow(void *items, size_t *room, size_t *count, size_t found, size_t item_size)
{
    char *grown = mem_reserve(items, room, found + 1, item_size);
    if (found == *count)
        memset(grown + item_size * (*count)++, 0, item_size);
    return grown;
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

static bool is_octal_escape(struct slice rest)
{
    return rest.size > 3 && rest.at[0] == '\\' && char_is_digit(rest.at[1]) &&
           char_is_digit(rest.at[2]) && char_is_digit(rest.at[3]);
}

/* cicc and clang write each byte outside ASCII as an octal escape. */
const char *place_file(struct place place)
{
    struct text name = {0};
    for (size_t i = 0; i < place.file.size; i++) {
        const char *at = place.file.at + i;
        if (is_octal_escape((struct slice){at, place.file.size - i})) {
            text_add_char(&name, (char)((at[1] - '0') * 64 + (at[2] - '0') * 8 + (at[3] - '0')));
            i += 3;
            continue;
        }
        i += *at == '\\' && i + 1 < place.file.size && (at[1] == '\\' || at[1] == '"');
        text_add_char(&name, place.file.at[i]);
    }
    return text_string(&name);
}

const char *place_name(struct place place)
{
    return place.line ? str_format("%s:%u", place_file(place), place.line) : place_file(place);
}

/* Parts of a string, and a buffer that grows. */
#ifndef NVCC_SAFE_NVRTC_SPAN_H
#define NVCC_SAFE_NVRTC_SPAN_H

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BLANKS " \t\r\n"
/* The two arguments that print a span with %.*s. */
#define PRINTED(span) (int)(span).size, (span).at

struct span {
    const char *at;
    size_t size;
};

static struct span span_of(const char *string)
{
    return (struct span){string, strlen(string)};
}

static struct span span_between(const char *start, const char *end)
{
    return (struct span){start, (size_t)(end - start)};
}

static struct span span_trim(struct span span)
{
    while (span.size && strchr(BLANKS, span.at[0]))
        span = (struct span){span.at + 1, span.size - 1};
    while (span.size && strchr(BLANKS, span.at[span.size - 1]))
        span.size--;
    return span;
}

/* Returns what comes before the first of the separators, and leaves what follows it in `rest`. */
static struct span span_take(struct span *rest, const char *separators)
{
    struct span first = {rest->at, 0};
    while (first.size < rest->size && !strchr(separators, first.at[first.size]))
        first.size++;
    const size_t used = first.size + (first.size < rest->size);
    *rest = (struct span){rest->at + used, rest->size - used};
    return first;
}

static bool span_equal(struct span a, struct span b)
{
    return a.size == b.size && (!a.size || memcmp(a.at, b.at, a.size) == 0);
}

static bool span_is(struct span span, const char *word)
{
    return span_equal(span, span_of(word));
}

/* Whether it is one of the words in the space-separated list. */
static bool span_among(struct span span, const char *list)
{
    for (struct span rest = span_of(list); rest.size;)
        if (span_equal(span_take(&rest, " "), span))
            return true;
    return false;
}

static bool span_contains(struct span span, const char *part)
{
    const size_t size = strlen(part);
    for (size_t at = 0; at + size <= span.size; at++)
        if (memcmp(span.at + at, part, size) == 0)
            return true;
    return false;
}

/* The number that it starts with, or 0. */
static int span_number(struct span span)
{
    enum { MOST_DIGITS = 9 };
    int number = 0;
    for (size_t i = 0; i < span.size && i < MOST_DIGITS && strchr("0123456789", span.at[i]); i++)
        number = number * 10 + (span.at[i] - '0');
    return number;
}

struct buffer {
    char *data;
    size_t size;
    size_t room;
    bool failed; /* memory ran out */
};

__attribute__((format(printf, 2, 3))) static void buffer_add(struct buffer *buffer,
                                                             const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const int size = vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    buffer->failed |= size < 0;
    if (!buffer->failed && buffer->size + (size_t)size >= buffer->room) {
        buffer->room = 2 * (buffer->size + (size_t)size + 1);
        char *larger = realloc(buffer->data, buffer->room);
        buffer->failed = !larger;
        buffer->data = larger ? larger : buffer->data;
    }
    if (buffer->failed)
        return;
    va_start(arguments, format);
    (void)vsnprintf(buffer->data + buffer->size, (size_t)size + 1, format, arguments);
    va_end(arguments);
    buffer->size += (size_t)size;
}

#endif

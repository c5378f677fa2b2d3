#include "wrapper/syntax/lines.h"

#include <string.h>

const char *line_start(const char *first, const char *at)
{
    while (at > first && at[-1] != '\n')
        at--;
    return at == first && str_starts(first, "\xef\xbb\xbf") ? at + 3 : at;
}

const char *line_end(const char *at)
{
    const char *end = at + strcspn(at, "\n");
    return end > at && end[-1] == '\r' ? end - 1 : end;
}

const char *line_after(const char *at)
{
    at += strcspn(at, "\n");
    return *at ? at + 1 : at;
}

struct slice line_indent(const char *first, const char *at)
{
    const char *start = line_start(first, at);
    return (struct slice){start, strspn(start, " \t")};
}

bool line_starts_with(const char *first, const char *at)
{
    return slice_end(line_indent(first, at)).at == at;
}

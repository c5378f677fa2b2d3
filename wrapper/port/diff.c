#include "wrapper/port/diff.h"

#include <stdlib.h>
#include <string.h>

enum { CONTEXT = 3 };

/* Whole lines, and what they become. */
struct difference {
    struct slice old, with;
};

struct differences LIST(struct difference);

static const char *start_of_line(const char *first, const char *at)
{
    while (at > first && at[-1] != '\n')
        at--;
    return at;
}

static size_t count_lines(struct slice lines)
{
    size_t count = 0;
    for (const char *at = lines.at; at < slice_end(lines).at; at = line_after(at))
        count++;
    return count;
}

static struct slice first_line(struct slice lines)
{
    return slice_between(lines.at, line_after(lines.at));
}

static struct slice last_line(struct slice lines)
{
    const char *end = slice_end(lines).at;
    return slice_between(start_of_line(lines.at, end - 1), end);
}

static struct difference trimmed(struct slice old, struct slice with)
{
    while (old.size && with.size && slice_equal(first_line(old), first_line(with))) {
        const size_t size = first_line(old).size;
        old = (struct slice){old.at + size, old.size - size};
        with = (struct slice){with.at + size, with.size - size};
    }
    while (old.size && with.size && slice_equal(last_line(old), last_line(with))) {
        with.size -= last_line(old).size;
        old.size -= last_line(old).size;
    }
    return (struct difference){old, with};
}

static int by_start(const void *a, const void *b)
{
    const char *first = ((const struct replacement *)a)->part.at;
    const char *second = ((const struct replacement *)b)->part.at;
    return (first > second) - (first < second);
}

static const char *find_differences(const struct document *document, struct differences *all)
{
    const char *first = text_string(&document->text);
    struct replacements sorted = LIST_COPY(&document->replacements);
    struct text joined = {0}; /* what the last difference becomes, while more may join it */
    qsort(sorted.at, sorted.count, sizeof *sorted.at, by_start);
    for (size_t i = 0, next = 0; i < sorted.count; i = next) {
        const char *start = start_of_line(first, sorted.at[i].part.at);
        const char *end = start;
        for (; next < sorted.count && (next == i || sorted.at[next].part.at < end || !*end);
             next++) {
            const char *after = line_after(slice_end(sorted.at[next].part).at);
            end = after > end ? after : end;
        }
        const struct replacements group = {sorted.at + i, next - i, 0};
        const struct text lines = {document->text.data + (start - first), (size_t)(end - start), 0};
        const struct edited edited = replacements_apply(&group, &lines);
        if (edited.overlapped)
            return edited.overlapped;
        const struct difference difference =
            trimmed(slice_between(start, end), slice_of(text_string(&edited.text)));
        struct difference *last = all->count ? &all->at[all->count - 1] : NULL;
        if (last && slice_end(last->old).at == difference.old.at) {
            text_add_bytes(&joined, difference.with.at, difference.with.size);
            *last = (struct difference){slice_spanning(last->old, difference.old),
                                        slice_of_text(&joined)};
        } else if (difference.old.size || difference.with.size) {
            joined = (struct text){0};
            text_add_bytes(&joined, difference.with.at, difference.with.size);
            LIST_PUSH(all, difference);
        }
    }
    return NULL;
}

static size_t add_lines(struct text *diff, char sign, struct slice lines)
{
    for (const char *at = lines.at; at < slice_end(lines).at; at = line_after(at)) {
        text_add_char(diff, sign);
        text_add_bytes(diff, at, (size_t)(line_after(at) - at));
        if (line_after(at)[-1] != '\n')
            text_add(diff, "\n\\ No newline at end of file\n");
    }
    return count_lines(lines);
}

/* As git writes it: in quotes if it has odd characters, and with a tab after it if it has a space.
 */
static const char *name_on_side(const char *side, const char *name)
{
    struct text quoted = {0};
    for (const char *c = name; *c; c++) {
        if (*c == '"' || *c == '\\' || (unsigned char)*c < ' ' || *c == '\x7f')
            text_format(&quoted, "\\%03o", (unsigned)*c);
        else
            text_add_char(&quoted, *c);
    }
    return quoted.size > strlen(name)
               ? str_format("\"%s/%s\"", side, quoted.data)
               : str_format("%s/%s%s", side, name, strchr(name, ' ') ? "\t" : "");
}

/* How far the hunks have come. */
struct progress {
    const char *at;
    size_t old_lines, new_lines;
};

/* Returns the difference after the last that it took. */
static const struct difference *add_hunk(struct text *diff, struct progress *progress,
                                         const struct difference *next,
                                         const struct difference *end)
{
    const char *at = next->old.at;
    for (int i = 0; i < CONTEXT && at > progress->at; i++)
        at = start_of_line(progress->at, at - 1);
    const size_t skipped = count_lines(slice_between(progress->at, at));
    struct text body = {0};
    size_t kept = 0;
    size_t removed = 0;
    size_t added = 0;
    do {
        kept += add_lines(&body, ' ', slice_between(at, next->old.at));
        removed += add_lines(&body, '-', next->old);
        added += add_lines(&body, '+', next->with);
        at = slice_end(next->old).at;
    } while (++next < end && count_lines(slice_between(at, next->old.at)) <= 2 * (size_t)CONTEXT);
    const char *stop = at;
    for (int i = 0; i < CONTEXT; i++)
        stop = line_after(stop);
    kept += add_lines(&body, ' ', slice_between(at, stop));
    text_format(diff, "@@ -%zu,%zu +%zu,%zu @@\n%s",
                progress->old_lines + skipped + (kept + removed > 0), kept + removed,
                progress->new_lines + skipped + (kept + added > 0), kept + added,
                text_string(&body));
    *progress = (struct progress){stop, progress->old_lines + skipped + kept + removed,
                                  progress->new_lines + skipped + kept + added};
    return next;
}

const char *diff_add(struct text *diff, const struct document *document)
{
    struct differences differences = {0};
    struct progress progress = {.at = document->is_new ? "" : text_string(&document->text)};
    const char *overlapped =
        document->replacements.count ? find_differences(document, &differences) : NULL;
    if (document->is_new)
        LIST_PUSH(&differences,
                  (struct difference){{progress.at, 0}, slice_of(text_string(&document->text))});
    if (overlapped || !differences.count)
        return overlapped;
    /* With git's own header, `git apply` would skip the file in a folder below a repository's top.
     */
    text_format(diff, "--- %s\n+++ %s\n",
                document->is_new ? "/dev/null" : name_on_side("a", document->name),
                name_on_side("b", document->name));
    const struct difference *end = differences.at + differences.count;
    for (const struct difference *next = differences.at; next < end;)
        next = add_hunk(diff, &progress, next, end);
    return NULL;
}

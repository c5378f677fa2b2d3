#include "rules/sources.h"

#include "wrapper/base/file.h"
#include "wrapper/syntax/tokens.h"

#include <stdlib.h>
#include <string.h>

struct source_file {
    struct text content;
    struct LIST(size_t) starts; /* of each line, and then the end; empty if it cannot be read */
};

struct source_place source_place_of(const char *diagnostic)
{
    for (const char *at = diagnostic; *at && (at = strpbrk(at + 1, "(:"));) {
        const size_t digits = strspn(at + 1, "0123456789");
        if (digits && at[1 + digits] && strchr("):,", at[1 + digits]))
            return (struct source_place){str_slice(diagnostic, (size_t)(at - diagnostic)),
                                         strtoul(at + 1, NULL, 10)};
    }
    return (struct source_place){0};
}

static struct source_file read_source(const char *path)
{
    enum { SIZE_LIMIT = 256 << 20 };
    struct source_file file = {0};
    if (file_info(path).kind != FILE_REGULAR || !file_read(path, SIZE_LIMIT, &file.content))
        return file;
    const char *text = text_string(&file.content);
    LIST_PUSH(&file.starts, 0);
    for (size_t i = 0; i < file.content.size; i++)
        if (text[i] == '\n' || (text[i] == '\r' && text[i + 1] != '\n') ||
            i + 1 == file.content.size)
            LIST_PUSH(&file.starts, i + 1);
    return file;
}

const char *sources_around(struct sources *sources, struct source_place place, size_t before,
                           size_t after)
{
    if (!place.path)
        return NULL;
    const size_t number = map_number(&sources->paths, 0, place.path);
    if (number == sources->files.count)
        LIST_PUSH(&sources->files, read_source(place.path));
    const struct source_file *file = &sources->files.at[number];
    if (!place.line || place.line >= file->starts.count)
        return NULL;
    const size_t start = file->starts.at[place.line > before ? place.line - before - 1 : 0];
    const size_t last =
        place.line + after < file->starts.count ? place.line + after : file->starts.count - 1;
    return str_slice(file->content.data + start, file->starts.at[last] - start);
}

/* `#define SLEEP usleep` is how portable code renames a function. */
static bool defines_alias(struct tokens directive, const char *name)
{
    return directive.count == 3 && token_is(directive.at, "define") &&
           token_is(&directive.at[2], name);
}

/*
 * Takes:  sleep = 1;
 * Leaves: sleep(1); and timer.sleep = 1;
 */
bool source_uses_uncalled(const char *lines, const char *name)
{
    const char *end = lines + strcspn(lines, "\r\n");
    const struct lexer lexer = lexer_start(slice_of(lines), (struct place){0});
    struct lexer ahead = lexer;
    const struct token first = lexer_next(&ahead);
    const bool is_directive = first.kind == TOKEN_DIRECTIVE;
    const struct tokens tokens = tokens_read(is_directive ? lexer_within(&first) : lexer);
    if (is_directive && defines_alias(tokens, name))
        return false;
    LIST_EACH (const struct token, token, &tokens) {
        const bool is_qualified = token_is_member(token) || token_has_scope(token);
        if (token->text.at < end && token_is(token, name) && !is_qualified &&
            !token_has_arguments(token))
            return true;
    }
    return false;
}

#include "rules/library_headers.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/cuda/quoting.h"
#include "wrapper/syntax/lexer.h"

#include <string.h>

enum { HEADER_LIMIT = 32, SIZE_LIMIT = 16 << 20, ALIAS_LIMIT = 4 };

const char *header_find(const struct words *folders, const char *name)
{
    WORDS_EACH (folder, folders) {
        const char *path = path_join(*folder, name);
        if (file_info(path).kind == FILE_REGULAR)
            return path;
    }
    return NULL;
}

static const char *find_included(const struct words *folders, const char *from, const char *written)
{
    if (*written != '"' && *written != '<')
        return NULL;
    const char *name = str_slice(written + 1, strcspn(written + 1, "\">\r\n"));
    const struct words beside = WORDS(path_parent(from));
    const char *path = *written == '"' ? header_find(&beside, name) : NULL;
    return path ? path : header_find(folders, name);
}

/* Adds to `headers` those that this one includes. */
static const char *search(const struct words *folders, struct words *headers, const char *path,
                          const char *macro)
{
    struct text content = {0};
    if (!file_read(path, SIZE_LIMIT, &content))
        return NULL;
    struct lexer lexer =
        lexer_start(slice_of(without_utf8_mark(text_string(&content))), (struct place){0});
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_DIRECTIVE)
            continue;
        struct lexer within = lexer_within(&token);
        const struct token directive = lexer_next(&within);
        const struct token operand = lexer_next(&within);
        if (token_is(&directive, "define") && token_is(&operand, macro)) {
            struct token value = lexer_next(&within);
            while (token_is(&value, "("))
                value = lexer_next(&within);
            return value.kind == TOKEN_END ? "" : slice_string(value.text);
        }
        const bool follows = token_is(&directive, "include") && operand.kind != TOKEN_END &&
                             headers->count < HEADER_LIMIT;
        const char *included = follows ? find_included(folders, path, operand.text.at) : NULL;
        if (included)
            (void)words_add_once(headers, included);
    }
    return NULL;
}

const char *header_macro(const struct words *folders, const char *header, const char *macro)
{
    const char *first = header_find(folders, header);
    for (int aliases = 0; first && aliases < ALIAS_LIMIT; aliases++) {
        struct words headers = WORDS(first);
        const char *value = NULL;
        for (size_t i = 0; !value && i < headers.count; i++)
            value = search(folders, &headers, headers.at[i], macro);
        if (!value || !char_is_word(*value) || char_is_digit(*value))
            return value;
        macro = value;
    }
    return NULL;
}

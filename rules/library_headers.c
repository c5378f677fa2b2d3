#include "rules/library_headers.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/syntax/directives.h"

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

const char *header_find_beside(const char *from, struct slice header)
{
    const struct words beside = WORDS(path_parent(from));
    return *header.at == '"' ? header_find(&beside, header_name(header)) : NULL;
}

/* Adds to `headers` those that this one includes. */
static const char *search(const struct words *folders, struct words *headers, const char *path,
                          const char *macro)
{
    struct text content = {0};
    if (!file_read(path, SIZE_LIMIT, &content))
        return NULL;
    struct lexer lexer = lexer_of(&content);
    for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;) {
        if (token.kind != TOKEN_DIRECTIVE)
            continue;
        struct macro defined = directive_macro(&token);
        if (token_is(&defined.name, macro)) {
            struct token value = lexer_next(&defined.body);
            while (token_is(&value, "("))
                value = lexer_next(&defined.body);
            return slice_string(value.text);
        }
        const struct slice header = directive_header(&token);
        if (!header.size || headers->count >= HEADER_LIMIT)
            continue;
        const char *beside = header_find_beside(path, header);
        const char *included = beside ? beside : header_find(folders, header_name(header));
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

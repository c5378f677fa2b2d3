#include "rules/own_source.h"

#include "rules/library_headers.h"
#include "wrapper/base/file.h"
#include "wrapper/cuda/quoting.h"
#include "wrapper/syntax/conditionals.h"

#include <string.h>

enum { SIZE_LIMIT = 16 << 20, DEPTH_LIMIT = 64 };

struct macro_body {
    struct token directive;
    char *copy; /* its place in the file's code */
};

struct name_facts {
    enum certainty defined;
    bool used;
    struct LIST(struct macro_body) bodies; /* those that wait for its first use */
};

struct reading {
    const struct source_request *request;
    struct own_source source;
    struct TABLE(enum certainty) visits; /* by path */
    struct LIST(struct macro_body) wanted;
    int depth;
    size_t bytes;
};

struct file_reading {
    struct own_source *source;
    const char *path;
    const char *text;
    char *code;
    struct lexer lexer;
    struct conditionals conditionals;
    enum certainty included; /* the file as a whole */
};

static enum certainty certainty_here(const struct file_reading *file)
{
    return certainty_lesser(file->included, conditionals_certainty(&file->conditionals));
}

bool own_source_defines(struct own_source *source, const char *macro)
{
    return TABLE_ITEM(&source->names, slice_of(macro))->defined != NEVER;
}

static void keep_token(struct reading *reading, const struct token *token, char *copy)
{
    if (token->kind == TOKEN_LITERAL) {
        copy[0] = copy[token->text.size - 1] = '"';
        return;
    }
    memcpy(copy, token->text.at, token->text.size);
    struct name_facts *facts =
        token->kind == TOKEN_NAME ? TABLE_ITEM(&reading->source.names, token->text) : NULL;
    if (facts && !facts->used) {
        facts->used = true;
        LIST_EACH (const struct macro_body, body, &facts->bodies)
            LIST_PUSH(&reading->wanted, *body);
    }
}

static void keep_wanted_bodies(struct reading *reading)
{
    while (reading->wanted.count) {
        const struct macro_body body = reading->wanted.at[--reading->wanted.count];
        struct lexer lexer = lexer_within(&body.directive);
        *body.copy = '#';
        for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
            keep_token(reading, &token, body.copy + (token.text.at - body.directive.text.at));
    }
}

/*
 * Whether the next line defines the name, and gives it no meaning.
 *
 * Takes:  #define KERNELS_H after #ifndef KERNELS_H
 * Leaves: #define BLOCK 256 after #ifndef BLOCK
 */
static bool is_guard(struct lexer ahead, const struct token *name)
{
    const struct token next = lexer_next(&ahead);
    struct macro macro = directive_macro(&next);
    if (!slice_equal(macro.name.text, name->text))
        return false;
    for (struct token value; (value = lexer_next(&macro.body)).kind != TOKEN_END;)
        if (!token_among(&value, "( ) 1"))
            return false;
    return true;
}

/* A library or the compiler may define any name but a guard's, so only a definition is sure. */
static struct macro_state look_up(void *context, const struct token *name)
{
    const struct file_reading *file = context;
    if (TABLE_ITEM(&file->source->names, name->text)->defined == SURELY)
        return (struct macro_state){.defined = SURELY};
    return (struct macro_state){.defined = is_guard(file->lexer, name) ? NEVER : PERHAPS};
}

static void note_macro(struct reading *reading, struct macro_body body, enum certainty certainty)
{
    struct name_facts *facts =
        TABLE_ITEM(&reading->source.names, directive_macro(&body.directive).name.text);
    facts->defined = certainty_greater(facts->defined, certainty);
    if (certainty == SURELY && facts->used)
        LIST_PUSH(&reading->wanted, body);
    else if (certainty == SURELY)
        LIST_PUSH(&facts->bodies, body);
}

/* NULL for a header that is missing or foreign. */
static const char *find_own(struct reading *reading, const char *from, struct slice header)
{
    const struct source_request *request = reading->request;
    const char *name = header_name(header);
    const char *path = header_find_beside(from, header);
    for (size_t i = 0; !path && i < request->include_path.count; i++) {
        const char **folder = &request->include_path.at[i];
        path = header_find(&(struct words){folder, 1, 1}, name);
        if (path && words_contain(&request->foreign, *folder))
            return NULL;
    }
    for (size_t i = 0; !path && i < request->spare.count; i++)
        if ((path = header_find(&(struct words){&request->spare.at[i], 1, 1}, name)))
            (void)words_add_once(&reading->source.spare_used, request->spare.at[i]);
    return path;
}

/* Returns the header that is to be read next, or NULL. */
static const char *read_token(struct reading *reading, struct file_reading *file,
                              const struct token *token)
{
    const enum directive_kind kind = conditionals_follow(&file->conditionals, token);
    const enum certainty certainty = certainty_here(file);
    char *copy = file->code + (token->text.at - file->text);
    if (kind == DIRECTIVE_NONE && certainty == SURELY)
        keep_token(reading, token, copy);
    if (kind == DIRECTIVE_NONE || certainty == NEVER)
        return NULL;
    if (kind == DIRECTIVE_DEFINE)
        note_macro(reading, (struct macro_body){*token, copy}, certainty);
    const struct slice header = directive_header(token);
    if (!header.size)
        return NULL;
    if (certainty == SURELY)
        memcpy(copy, token->text.at, slice_spanning(token->text, header).size);
    return find_own(reading, file->path, header);
}

/* A file is read again only when it has become surer that it is compiled. */
static bool is_news(struct reading *reading, const char *path, enum certainty certainty)
{
    const char *resolved = file_resolve(path);
    enum certainty *visit = TABLE_ITEM(&reading->visits, slice_of(resolved ? resolved : path));
    const enum certainty before = *visit;
    *visit = certainty_greater(before, certainty);
    return certainty > before;
}

static void read_file(struct reading *reading, const char *path, enum certainty certainty)
{
    struct text content = {0};
    const struct file_info info = file_info(path);
    const size_t budget = reading->request->budget;
    if (reading->depth == DEPTH_LIMIT || info.kind != FILE_REGULAR ||
        (budget && reading->bytes + info.size > budget) || !is_news(reading, path, certainty) ||
        !file_read(path, SIZE_LIMIT, &content))
        return;
    const struct slice text = slice_of(without_utf8_mark(text_string(&content)));
    struct file_reading file = {.source = &reading->source,
                                .path = path,
                                .text = text.at,
                                .code = mem_string(text.size),
                                .lexer = lexer_start(text, (struct place){.line = 1}),
                                .included = certainty};
    file.conditionals.known = (struct known_macros){look_up, &file};
    for (size_t i = 0; i < text.size; i++)
        file.code[i] = text.at[i] == '\n' ? '\n' : ' ';
    file.code[text.size] = '\0';
    LIST_PUSH(&reading->source.files, (struct own_file){path, text.at, file.code});
    reading->bytes += text.size;
    reading->depth++;
    for (struct token token; (token = lexer_next(&file.lexer)).kind != TOKEN_END;) {
        const char *header = read_token(reading, &file, &token);
        if (header)
            read_file(reading, header, certainty_here(&file));
    }
    reading->depth--;
}

struct own_source own_source_read(const struct source_request *request)
{
    struct reading reading = {.request = request};
    WORDS_EACH (macro, &request->macros)
        TABLE_ITEM(&reading.source.names, slice_of(*macro))->defined = SURELY;
    WORDS_EACH (path, &request->sources)
        read_file(&reading, *path, SURELY);
    keep_wanted_bodies(&reading);
    return reading.source;
}

#include "wrapper/syntax/source.h"

#include "wrapper/base/map.h"

#include <string.h>

struct survey {
    struct slice toolkit; /* the folder of cuda_runtime.h, which nvcc names with a plain -I */
    struct slice file;
    bool own;
};

static bool is_foreign(struct survey *survey, struct slice file)
{
    static const char runtime[] = "/cuda_runtime.h";
    const size_t folder = file.size - (sizeof runtime - 1);
    if (!survey->toolkit.size && folder < file.size &&
        slice_starts((struct slice){file.at + folder, sizeof runtime}, runtime))
        survey->toolkit = (struct slice){file.at, folder + 1};
    const struct slice start = {file.at, survey->toolkit.size};
    return (start.size && start.size <= file.size && slice_equal(start, survey->toolkit)) ||
           slice_starts(file, "<built-in") || slice_starts(file, "<command") ||
           slice_contains(file, "/share/nvcc-safe/");
}

/* gcc also flags what a system header's macro expands to in the middle of the project's line. */
static void follow(struct survey *survey, const struct line_marker *marker)
{
    if (marker->changes_file || !slice_equal(marker->place.file, survey->file))
        survey->own = !is_foreign(survey, marker->place.file) && !marker->system;
    survey->file = marker->place.file;
}

static void skip_to_directive(struct lexer *lexer)
{
    const char *found = lexer->next;
    while ((found = memchr(found, '#', (size_t)(lexer->end - found))) && found[-1] != '\n')
        found++;
    lexer->next = found ? found : lexer->end;
    lexer->within_line = false;
}

struct source source_open(const struct text *text, const char *name)
{
    struct source source = {.text = text};
    struct survey survey = {.file = slice_of(name), .own = true};
    struct lexer lexer =
        lexer_start((struct slice){text_string(text), text->size}, (struct place){survey.file, 1});
    struct passage passage = {.text = {lexer.next, 0}, .place = lexer.place};
    for (;;) {
        if (!survey.own)
            skip_to_directive(&lexer);
        const struct token token = lexer_next(&lexer);
        struct line_marker marker;
        const bool is_marker = token.kind == TOKEN_DIRECTIVE && line_marker_parse(&token, &marker);
        if (!is_marker && token.kind != TOKEN_END)
            continue;
        passage.text = slice_between(passage.text.at, token.text.at);
        if (survey.own && passage.text.size)
            LIST_PUSH(&source.own, passage);
        if (!is_marker)
            return source;
        follow(&survey, &marker);
        if (marker.enters)
            LIST_PUSH(&source.entered, marker.place);
        passage = (struct passage){{lexer.next, 0}, lexer.place};
    }
}

struct words source_own_files(const struct source *source)
{
    struct words files = {0};
    struct map seen = {0};
    struct slice last = {0};
    LIST_EACH (const struct passage, passage, &source->own) {
        if (slice_equal(passage->place.file, last))
            continue;
        last = passage->place.file;
        const char *file = place_file(passage->place);
        if (map_number(&seen, 0, file) == files.count)
            words_add(&files, file);
    }
    return files;
}

struct words source_headers(const struct source *source)
{
    struct words files = {0};
    struct map seen = {0};
    LIST_EACH (const struct place, start, &source->entered) {
        const char *file = place_file(*start);
        /* clang enters <built-in> and <command line> as it does files. */
        if (*file != '<' && map_number(&seen, 0, file) == files.count)
            words_add(&files, file);
    }
    return files;
}

struct token source_next(struct source_reader *reader)
{
    for (;;) {
        const struct token token = lexer_next(&reader->lexer);
        if (token.kind == TOKEN_DIRECTIVE)
            continue;
        if (token.kind != TOKEN_END || reader->passages_begun == reader->source->own.count)
            return token;
        const struct passage *passage = &reader->source->own.at[reader->passages_begun++];
        reader->lexer = lexer_start(passage->text, passage->place);
    }
}

bool source_mentions(const struct source *source, const char *name)
{
    const char *start = str_slice(name, strcspn(name, "*"));
    const bool whole = str_equal(start, name);
    LIST_EACH (const struct passage, passage, &source->own) {
        if (!slice_contains(passage->text, start))
            continue;
        struct lexer lexer = lexer_start(passage->text, passage->place);
        for (struct token token; (token = lexer_next(&lexer)).kind != TOKEN_END;)
            if (whole ? token_is(&token, name) : slice_starts(token.text, start))
                return true;
    }
    return false;
}

/* Moves past the first of the next `most` tokens that starts so. */
static bool skip_past(struct lexer *lexer, const char *start, size_t most)
{
    for (struct token token; most-- && (token = lexer_next(lexer)).kind != TOKEN_END;)
        if (slice_starts(token.text, start))
            return true;
    return false;
}

bool source_ignores_member(const struct source *source, const struct token *name)
{
    enum { REST_OF_STRUCT = 10 };
    struct lexer rest = lexer_start(
        slice_between(name->text.at, source->text->data + source->text->size), name->place);
    /* cuda.h's own last word on the struct is the function that fills it. */
    return token_is(name, "clockRate") && skip_past(&rest, "CUdevprop", REST_OF_STRUCT) &&
           skip_past(&rest, "cuDeviceGetProperties", SIZE_MAX) && skip_past(&rest, ";", SIZE_MAX) &&
           !skip_past(&rest, "CUdevprop", SIZE_MAX);
}

/* Otherwise the brace opens a namespace, a class or an initialiser. */
static bool opens_body(const struct tokens *tokens)
{
    const size_t brace = tokens->count - 1;
    return brace && token_among(&tokens->at[brace - 1], ") const noexcept override final");
}

bool source_next_declaration(struct source_reader *reader, struct tokens *tokens, size_t *body)
{
    tokens->count = 0;
    *body = 0;
    size_t depth = 0;
    for (struct token token; (token = source_next(reader)).kind != TOKEN_END;) {
        LIST_PUSH(tokens, token);
        if (token.kind != TOKEN_SIGN)
            continue;
        if (!*body && token_is(&token, "{") && opens_body(tokens))
            *body = tokens->count - 1;
        if (*body)
            depth = depth + token_is(&token, "{") - token_is(&token, "}");
        if (!depth && token_among(&token, "{ } ;"))
            break;
    }
    return tokens->count;
}

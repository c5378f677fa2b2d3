#include "rules/own_source.h"

#include "rules/library_headers.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/cuda/quoting.h"
#include "wrapper/syntax/lexer.h"

#include <string.h>

enum { SIZE_LIMIT = 16 << 20, DEPTH_LIMIT = 64 };

/* Whether something is compiled. What lies inside another is the lesser of the two. */
enum certainty { NEVER, PERHAPS, SURELY };

struct macro_body {
    struct token directive;
    char *copy; /* its place in the file's code */
};

struct name_facts {
    enum certainty defined;
    bool used;
    struct LIST(struct macro_body) bodies; /* those that wait for its first use */
};

struct branch {
    enum certainty outer, taken;
};

struct reading {
    const struct source_request *request;
    struct own_source source;
    struct map paths;
    struct LIST(enum certainty) visits; /* one for each path */
    struct LIST(struct macro_body) wanted;
    int depth;
    size_t bytes;
};

struct file_reading {
    const char *path;
    const char *text;
    char *code;
    struct lexer lexer;
    enum certainty certainty;
    struct LIST(struct branch) branches;
};

static enum certainty lesser(enum certainty a, enum certainty b)
{
    return a < b ? a : b;
}

static enum certainty greater(enum certainty a, enum certainty b)
{
    return a > b ? a : b;
}

static enum certainty opposite(enum certainty certainty)
{
    return (enum certainty)(SURELY - certainty);
}

/* Valid until the next call. */
static struct name_facts *facts_of(struct own_source *source, struct slice name)
{
    char string[128] = "";
    memcpy(string, name.at, name.size < sizeof string ? name.size : sizeof string - 1);
    const size_t number = map_number(&source->names, 0, string);
    if (number == source->facts.count)
        LIST_PUSH(&source->facts, (struct name_facts){0});
    return &source->facts.at[number];
}

bool own_source_defines(struct own_source *source, const char *macro)
{
    return facts_of(source, slice_of(macro))->defined != NEVER;
}

static void keep_token(struct reading *reading, const struct token *token, char *copy)
{
    if (token->kind == TOKEN_LITERAL) {
        copy[0] = copy[token->text.size - 1] = '"';
        return;
    }
    memcpy(copy, token->text.at, token->text.size);
    struct name_facts *facts =
        token->kind == TOKEN_NAME ? facts_of(&reading->source, token->text) : NULL;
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

static struct tokens words_in(const struct token *directive)
{
    enum { ENOUGH = 8 };
    struct tokens words = {0};
    struct lexer lexer = lexer_within(directive);
    for (struct token word; words.count < ENOUGH && (word = lexer_next(&lexer)).kind != TOKEN_END;)
        if (!token_among(&word, "( )"))
            LIST_PUSH(&words, word);
    return words;
}

/* `#ifndef NAME` is followed by a `#define NAME` that gives it no meaning. */
static bool is_guard(const struct file_reading *file, const struct token *name)
{
    struct lexer ahead = file->lexer;
    const struct token next = lexer_next(&ahead);
    const struct tokens words = next.kind == TOKEN_DIRECTIVE ? words_in(&next) : (struct tokens){0};
    return words.count >= 2 && token_is(&words.at[0], "define") &&
           slice_equal(words.at[1].text, name->text) &&
           (words.count == 2 || token_is(&words.at[2], "1"));
}

/* A library or the compiler may define any name, so only a definition is sure. */
static enum certainty condition_of(struct reading *reading, const struct file_reading *file,
                                   const struct tokens *words)
{
    const struct token *last = &words->at[words->count - 1];
    if (words->count == 2 && token_among(last, "0 1"))
        return token_is(last, "1") ? SURELY : NEVER;
    const bool has_not = words->count == 4 && token_is(&words->at[1], "!");
    const bool asks = words->count == 2
                          ? token_among(&words->at[0], "ifdef ifndef")
                          : words->count == 3u + has_not && token_is(last - 1, "defined");
    if (!asks)
        return PERHAPS;
    const bool negated = has_not || token_is(&words->at[0], "ifndef");
    if (facts_of(&reading->source, last->text)->defined == SURELY)
        return negated ? NEVER : SURELY;
    return negated && is_guard(file, last) ? SURELY : PERHAPS;
}

static void follow_branch(struct reading *reading, struct file_reading *file,
                          const struct tokens *words)
{
    const struct token *name = &words->at[0];
    if (slice_starts(name->text, "if"))
        LIST_PUSH(&file->branches, (struct branch){file->certainty, NEVER});
    if (!file->branches.count)
        return;
    struct branch *branch = &file->branches.at[file->branches.count - 1];
    if (token_is(name, "endif")) {
        file->certainty = branch->outer;
        file->branches.count--;
        return;
    }
    const enum certainty holds =
        token_is(name, "else") ? SURELY : condition_of(reading, file, words);
    file->certainty = lesser(branch->outer, lesser(holds, opposite(branch->taken)));
    branch->taken = greater(branch->taken, holds);
}

static void note_macro(struct reading *reading, const struct file_reading *file,
                       const struct token *name, struct macro_body body)
{
    struct name_facts *facts = facts_of(&reading->source, name->text);
    facts->defined = greater(facts->defined, file->certainty);
    if (file->certainty == SURELY && facts->used)
        LIST_PUSH(&reading->wanted, body);
    else if (file->certainty == SURELY)
        LIST_PUSH(&facts->bodies, body);
}

/* NULL for a header that is missing or foreign. */
static const char *find_own(struct reading *reading, const char *from, const char *written)
{
    const struct source_request *request = reading->request;
    const char *name = str_slice(written + 1, strcspn(written + 1, "\">\r\n"));
    const struct words beside = WORDS(path_parent(from));
    const char *path = *written == '"' ? header_find(&beside, name) : NULL;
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
static const char *read_directive(struct reading *reading, struct file_reading *file,
                                  const struct token *directive)
{
    const struct tokens words = words_in(directive);
    char *copy = file->code + (directive->text.at - file->text);
    if (words.count &&
        token_among(&words.at[0], "if ifdef ifndef elif elifdef elifndef else endif"))
        follow_branch(reading, file, &words);
    if (words.count < 2 || file->certainty == NEVER)
        return NULL;
    if (token_is(&words.at[0], "define"))
        note_macro(reading, file, &words.at[1], (struct macro_body){*directive, copy});
    const char *written = words.at[1].text.at;
    if (!token_is(&words.at[0], "include") || (*written != '<' && *written != '"'))
        return NULL;
    const size_t size =
        (size_t)(written - directive->text.at) + strcspn(written + 1, "\">\r\n") + 2;
    if (file->certainty == SURELY && size <= directive->text.size)
        memcpy(copy, directive->text.at, size);
    return find_own(reading, file->path, written);
}

/* A file is read again only when it has become surer that it is compiled. */
static bool is_news(struct reading *reading, const char *path, enum certainty certainty)
{
    const char *resolved = file_resolve(path);
    const size_t number = map_number(&reading->paths, 0, resolved ? resolved : path);
    if (number == reading->visits.count)
        LIST_PUSH(&reading->visits, NEVER);
    const enum certainty before = reading->visits.at[number];
    reading->visits.at[number] = greater(before, certainty);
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
    struct file_reading file = {.path = path,
                                .text = text.at,
                                .code = mem_string(text.size),
                                .lexer = lexer_start(text, (struct place){.line = 1}),
                                .certainty = certainty};
    for (size_t i = 0; i < text.size; i++)
        file.code[i] = text.at[i] == '\n' ? '\n' : ' ';
    file.code[text.size] = '\0';
    LIST_PUSH(&reading->source.files, (struct own_file){path, text.at, file.code});
    reading->bytes += text.size;
    reading->depth++;
    for (struct token token; (token = lexer_next(&file.lexer)).kind != TOKEN_END;) {
        const char *header = NULL;
        if (token.kind == TOKEN_DIRECTIVE)
            header = read_directive(reading, &file, &token);
        else if (file.certainty == SURELY)
            keep_token(reading, &token, file.code + (token.text.at - text.at));
        if (header)
            read_file(reading, header, file.certainty);
    }
    reading->depth--;
}

struct own_source own_source_read(const struct source_request *request)
{
    struct reading reading = {.request = request};
    WORDS_EACH (macro, &request->macros)
        facts_of(&reading.source, slice_of(*macro))->defined = SURELY;
    WORDS_EACH (path, &request->sources)
        read_file(&reading, *path, SURELY);
    keep_wanted_bodies(&reading);
    return reading.source;
}

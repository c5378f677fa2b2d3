#include "wrapper/edit/signs.h"

#include "wrapper/edit/driver_properties.h"
#include "wrapper/syntax/namespaces.h"

#include <string.h>

/* Past that many, a use that nobody looks at could have ruled a repair out. */
enum { MOST_USES = 10000, LONGEST_CALL = 1000 };

static size_t name_size(const char *text)
{
    size_t size = 0;
    while (char_is_word(text[size]))
        size++;
    return size;
}

static bool is_name(const char *text)
{
    return *text && !text[name_size(text)];
}

bool sign_parse(struct sign *sign, const char *word)
{
    if (*word == '!') {
        *sign = (struct sign){.form = SIGN_EXCEPTION, .name = word + 1};
        return name_size(word + 1) &&
               (is_name(word + 1) || str_equal(word + 1 + name_size(word + 1), "*"));
    }
    const char *first = str_slice(word, name_size(word));
    const char *rest = word + strlen(first);
    if (str_equal(rest, "()"))
        *sign = (struct sign){.form = SIGN_CALL, .name = first};
    else if (rest[0] == '(' && rest[1] != '0' && char_is_digit(rest[1]) && str_equal(rest + 2, ")"))
        *sign = (struct sign){SIGN_SHORT_CALL, NULL, first, (size_t)(rest[1] - '0')};
    else if (str_equal(rest, "<>"))
        *sign = (struct sign){.form = SIGN_TEMPLATE, .name = first};
    else if (*rest == '.' && is_name(rest + 1))
        *sign = (struct sign){.form = SIGN_MEMBER, .owner = first, .name = rest + 1};
    else if (str_starts(rest, "::") && (is_name(rest + 2) || str_equal(rest + 2, "*")))
        *sign = (struct sign){.form = SIGN_SCOPED, .owner = first, .name = rest + 2};
    else
        return false;
    return *first != '\0';
}

bool sign_is_broad(const struct sign *sign)
{
    return sign->form == SIGN_SCOPED && *sign->name == '*';
}

void signs_add_unless_excepted(struct signs *all, const struct signs *more,
                               const struct source *source)
{
    LIST_EACH (const struct sign, sign, more)
        if (sign->form == SIGN_EXCEPTION && source_mentions(source, sign->name))
            return;
    LIST_EACH (const struct sign, sign, more)
        if (sign->form != SIGN_EXCEPTION)
            LIST_PUSH(all, *sign);
}

/*
 * After an opening parenthesis: how many items it has before any default or ellipsis. 0 if that
 * cannot be told, as where a comma may lie between template arguments.
 */
static size_t required_items(struct lexer lexer)
{
    size_t commas = 0;
    int depth = 1;
    for (size_t i = 0; i < LONGEST_CALL; i++) {
        const struct token token = lexer_next_code(&lexer);
        if (!(depth += token_nesting(&token)))
            return commas + 1;
        const bool ellipsis = token_is(&token, ".") && lexer.next < lexer.end && *lexer.next == '.';
        if (depth == 1 && (token_is(&token, "=") || ellipsis))
            return commas;
        if (depth == 1 && token_is(&token, "<"))
            return 0;
        commas += depth == 1 && token_is(&token, ",");
    }
    return 0;
}

/* The word that a sign is found by. */
static const char *key_of(const struct sign *sign)
{
    return sign->form == SIGN_SCOPED ? sign->owner : sign->name;
}

/* Whether what follows the key has the sign's shape. `*name` is then the name that is missing. */
static bool has_shape(const struct sign *sign, struct lexer after, struct slice *name)
{
    const struct token next = lexer_next_code(&after);
    *name = slice_of(sign->name);
    switch (sign->form) {
    case SIGN_CALL:
        return token_is(&next, "(");
    case SIGN_SHORT_CALL:
        return token_is(&next, "(") && required_items(after) == sign->arguments;
    case SIGN_TEMPLATE:
        return token_is(&next, "<");
    case SIGN_SCOPED: {
        const struct token member = lexer_next_code(&after);
        *name = member.text;
        return token_is(&next, "::") && member.kind == TOKEN_NAME &&
               !token_among(&member, "template operator") &&
               (sign_is_broad(sign) || token_is(&member, sign->name));
    }
    default:
        return sign->form == SIGN_MEMBER;
    }
}

bool sign_may_show(const struct sign *sign, const char *code)
{
    const char *key = key_of(sign);
    const char *end = code + strlen(code);
    for (const char *at = code; (at = strstr(at, key)); at += strlen(key)) {
        const char before = *(at > code ? at - 1 : end);
        struct lexer after = lexer_start(slice_between(at + strlen(key), end), (struct place){0});
        after.within_line = true;
        struct slice name;
        const bool is_whole_word = !char_is_word(before) && name_size(at) == strlen(key);
        const bool is_member = before == '.' || (before == '>' && at - code > 1 && at[-2] == '-');
        if (is_whole_word && is_member == (sign->form == SIGN_MEMBER) &&
            has_shape(sign, after, &name))
            return true;
    }
    return false;
}

struct use {
    struct token key;
    struct slice name;
    bool generic;
};

struct watch {
    const struct sign *sign;
    struct slice key;
    struct LIST(struct use) uses;
    bool in_doubt;
    bool has_home; /* the function, type or namespace that the error speaks of is there */
};

struct scan {
    const struct source *source;
    size_t passage;
    struct lexer lexer;
    struct namespaces walk;
    struct LIST(struct watch) watches;
    struct map members; /* the names that a watched namespace may declare, by watch */
    struct LIST(const char *) mentions;
};

static bool is_own(struct scan *scan, const struct token *token)
{
    const struct source *source = scan->source;
    while (scan->passage < source->own.count &&
           slice_end(source->own.at[scan->passage].text).at <= token->text.at)
        scan->passage++;
    return scan->passage < source->own.count &&
           source->own.at[scan->passage].text.at <= token->text.at;
}

static void add_use(struct scan *scan, struct watch *watch, const struct token *key,
                    struct slice name)
{
    /* A qualified name, and one that is called with nothing, is looked up even in a template. */
    struct lexer after = scan->lexer;
    const bool has_no_argument =
        slice_is(lexer_next_code(&after).text, "(") && lexer_is_at(after, ")");
    const bool independent =
        watch->sign->form == SIGN_SCOPED || (watch->sign->form == SIGN_CALL && has_no_argument);
    const bool generic = namespaces_is_generic(&scan->walk, key) && !independent;
    if (!watch->in_doubt && is_own(scan, key))
        LIST_PUSH(&watch->uses, (struct use){*key, name, generic});
}

/*
 * Takes:  int f(int, int, int); ... f(1, 2);
 * Leaves: int f(int, int, int = 0); ... f(1, 2);
 */
static void read_short_call(struct scan *scan, struct watch *watch, const struct token *key,
                            bool shaped)
{
    struct lexer after = scan->lexer;
    const struct token next = lexer_next_code(&after);
    if (!token_is(&next, "("))
        watch->in_doubt = true;
    else if (namespaces_expect_call(&scan->walk) && shaped)
        add_use(scan, watch, key, key->text);
    else if (!namespaces_expect_call(&scan->walk) && !token_among(&scan->walk.previous, "::")) {
        watch->has_home = true;
        watch->in_doubt |= required_items(after) <= watch->sign->arguments;
    }
}

/*
 * Takes:  thrust::sort(first, last);
 * Leaves: the same after namespace thrust = other;
 */
static void read_scope(struct scan *scan, struct watch *watch, const struct token *key, bool shaped,
                       struct slice name)
{
    struct lexer after = scan->lexer;
    const struct token next = lexer_next_code(&after);
    const struct bracket_level *level = namespaces_level(&scan->walk);
    const bool qualifies = token_is(&next, "::");
    if (level->opens_namespace)
        watch->in_doubt |=
            token_is(&next, "=") ||
            (qualifies && token_is(&level->first, "namespace") && !level->has_expression);
    else if (!qualifies)
        watch->in_doubt |= is_own(scan, key);
    else if (shaped && !token_among(&scan->walk.previous, ":: . ->"))
        add_use(scan, watch, key, name);
}

/*
 * For the signs that any declaration of the name puts in doubt.
 *
 * Takes:  texture<float, 2> image;
 * Leaves: template <class T> struct texture;
 */
static bool is_use(const struct scan *scan, enum sign_form form, bool shaped)
{
    const struct token *before = &scan->walk.previous;
    if (form == SIGN_MEMBER)
        return token_among(before, ". ->");
    if (form == SIGN_CALL)
        return shaped && namespaces_expect_call(&scan->walk);
    return shaped && !token_among(before, ". -> :: struct class union");
}

static void read_key(struct scan *scan, struct watch *watch, const struct token *key)
{
    const enum sign_form form = watch->sign->form;
    struct slice name;
    const bool shaped = has_shape(watch->sign, scan->lexer, &name);
    if (form != SIGN_SCOPED || is_own(scan, key))
        LIST_PUSH(&scan->mentions, key->text.at);
    if (form == SIGN_SHORT_CALL)
        read_short_call(scan, watch, key, shaped);
    else if (form == SIGN_SCOPED)
        read_scope(scan, watch, key, shaped, name);
    else if (is_use(scan, form, shaped))
        add_use(scan, watch, key, name);
    else if (!is_unused_driver_property(scan->source, key))
        watch->in_doubt = true;
}

/* Returns whether the namespace had the name before. */
static bool note_member(struct scan *scan, const struct watch *watch, struct slice name)
{
    const size_t known = scan->members.count;
    return slice_map_number(&scan->members, (size_t)(watch - scan->watches.at), name) < known;
}

static void read_in_namespace(struct scan *scan, struct watch *watch, const struct token *name)
{
    const struct bracket_level *level = namespaces_level(&scan->walk);
    watch->has_home = true;
    /* Any name may come in from another namespace, but Thrust's own `cub` takes only CUB's. */
    if (level->opens_namespace && token_is(&level->first, "using") && lexer_is_at(scan->lexer, ";"))
        watch->in_doubt |= !slice_equal(name->text, watch->key);
    if (!token_is(&scan->walk.previous, "::") || token_is(&level->first, "using"))
        (void)note_member(scan, watch, name->text);
}

static void read_name(struct scan *scan, const struct token *name)
{
    const struct slice space = namespaces_level(&scan->walk)->space;
    LIST_EACH (struct watch, watch, &scan->watches) {
        if (slice_equal(watch->key, name->text))
            read_key(scan, watch, name);
        if (watch->sign->form == SIGN_SCOPED && slice_equal(space, watch->key))
            read_in_namespace(scan, watch, name);
        else if (watch->sign->form == SIGN_MEMBER && !watch->has_home)
            watch->has_home = slice_is(name->text, watch->sign->owner) && is_own(scan, name);
    }
}

/* A long line is cut, as the reader of a compiler's output would cut it. */
static const char *line_around(const struct text *text, const char *at)
{
    enum { REACH = 2000 };
    const char *start = at;
    while (start > text->data && start[-1] != '\n' && at - start < REACH)
        start--;
    const char *end = at;
    while (*end && *end != '\n' && end - at < REACH)
        end++;
    return slice_string(slice_between(start, end));
}

static void add_errors(struct scan *scan, const struct watch *watch, struct sure_errors *errors)
{
    const enum sign_form form = watch->sign->form;
    const bool lacks_home = !watch->has_home && form != SIGN_CALL && form != SIGN_TEMPLATE;
    bool sure = false;
    LIST_EACH (const struct use, use, &watch->uses)
        sure = sure || !use->generic;
    if (!sure || watch->in_doubt || lacks_home)
        return;
    LIST_EACH (const struct use, use, &watch->uses)
        if (form != SIGN_SCOPED || !note_member(scan, watch, use->name))
            LIST_PUSH(&errors->list,
                      (struct sure_error){watch->sign, slice_string(use->name), use->key.place,
                                          line_around(scan->source->text, use->key.text.at)});
}

struct sure_errors signs_sure_errors(const struct signs *signs, const struct source *source)
{
    struct scan scan = {
        .source = source, .lexer = lexer_of(source->text), .walk = namespaces_start()};
    LIST_EACH (const struct sign, sign, signs)
        if (source_mentions(source, key_of(sign)))
            LIST_PUSH(&scan.watches, (struct watch){.sign = sign, .key = slice_of(key_of(sign))});
    for (struct token token;
         scan.watches.count && (token = lexer_next_code(&scan.lexer)).kind != TOKEN_END;) {
        if (token.kind == TOKEN_NAME)
            read_name(&scan, &token);
        namespaces_follow(&scan.walk, &token);
    }
    struct sure_errors errors = {0};
    if (scan.mentions.count > MOST_USES)
        return errors;
    LIST_EACH (const struct watch, watch, &scan.watches)
        add_errors(&scan, watch, &errors);
    for (size_t i = 0; errors.list.count && i < scan.mentions.count; i++)
        words_add(&errors.mentions, line_around(source->text, scan.mentions.at[i]));
    return errors;
}

#include "wrapper/syntax/lexer.h"

#include <string.h>

struct lexer lexer_start(struct slice text, struct place place)
{
    const size_t mark = slice_starts(text, "\xef\xbb\xbf") ? 3 : 0;
    return (struct lexer){text.at + mark, text.at + text.size, place, false};
}

struct lexer lexer_of(const struct text *text)
{
    return lexer_start(slice_of_text(text), (struct place){.line = 1});
}

struct lexer lexer_within(const struct token *directive)
{
    return (struct lexer){directive->text.at + 1, slice_end(directive->text).at, directive->place,
                          true};
}

/* NUL past the end. */
static char peek(const struct lexer *lexer, size_t ahead)
{
    if (ahead < (size_t)(lexer->end - lexer->next))
        return lexer->next[ahead];
    return '\0';
}

static void step(struct lexer *lexer)
{
    if (lexer->next < lexer->end)
        lexer->place.line += *lexer->next++ == '\n';
}

static bool skip_splice(struct lexer *lexer)
{
    const size_t size = peek(lexer, 1) == '\r' ? 3 : 2;
    if (peek(lexer, 0) != '\\' || peek(lexer, size - 1) != '\n')
        return false;
    lexer->next += size;
    lexer->place.line++;
    return true;
}

static bool at_line_end(const struct lexer *lexer)
{
    return lexer->next == lexer->end || *lexer->next == '\n';
}

static bool skip_comment(struct lexer *lexer)
{
    if (peek(lexer, 0) != '/' || (peek(lexer, 1) != '/' && peek(lexer, 1) != '*'))
        return false;
    lexer->next += 2;
    if (lexer->next[-1] == '/') {
        while (!at_line_end(lexer))
            if (!skip_splice(lexer))
                step(lexer);
        return true;
    }
    while (lexer->next < lexer->end && !(*lexer->next == '*' && peek(lexer, 1) == '/'))
        step(lexer);
    step(lexer);
    step(lexer);
    return true;
}

/* One that is left open ends with its line, as an apostrophe in an #error does. */
static void skip_quoted(struct lexer *lexer)
{
    const char quote = *lexer->next++;
    while (!at_line_end(lexer) && *lexer->next != quote) {
        /* The paths in line markers are most of what is lexed of a modern unit. */
        const char *plain = lexer->next;
        while (plain < lexer->end && *plain != quote && *plain != '\\' && *plain != '\n')
            plain++;
        if (plain > lexer->next) {
            lexer->next = plain;
            continue;
        }
        if (skip_splice(lexer))
            continue;
        step(lexer);
        step(lexer);
    }
    if (!at_line_end(lexer))
        step(lexer);
}

static void skip_raw_string(struct lexer *lexer)
{
    enum { LONGEST_DELIMITER = 16 };
    const char *delimiter = lexer->next + 1;
    size_t size = 0;
    while (size <= LONGEST_DELIMITER && !strchr("( \n", peek(lexer, size + 1)))
        size++;
    if (peek(lexer, size + 1) != '(') {
        skip_quoted(lexer);
        return;
    }
    for (lexer->next += size + 2; lexer->next < lexer->end; step(lexer)) {
        if (*lexer->next == ')' && peek(lexer, size + 1) == '"' &&
            memcmp(lexer->next + 1, delimiter, size) == 0) {
            lexer->next += size + 2;
            return;
        }
    }
}

static bool is_name_part(char c)
{
    return char_is_word(c) || c == '$' || (unsigned char)c >= 0x80;
}

static void skip_number(struct lexer *lexer)
{
    for (lexer->next++;; lexer->next++) {
        const char c = peek(lexer, 0);
        const bool exponent = (c == '+' || c == '-') && strchr("eEpP", lexer->next[-1]);
        if (!is_name_part(c) && c != '.' && !exponent &&
            !(c == '\'' && is_name_part(peek(lexer, 1))))
            return;
    }
}

static enum token_kind skip_name_or_literal(struct lexer *lexer)
{
    const char *start = lexer->next;
    while (is_name_part(peek(lexer, 0)))
        lexer->next++;
    const struct slice prefix = slice_between(start, lexer->next);
    const char after = peek(lexer, 0);
    if (after == '"' && slice_among(prefix, "R LR uR UR u8R"))
        skip_raw_string(lexer);
    else if ((after == '"' || after == '\'') && (!prefix.size || slice_among(prefix, "L u U u8")))
        skip_quoted(lexer);
    else
        return TOKEN_NAME;
    return TOKEN_LITERAL;
}

static size_t sign_size(const struct lexer *lexer)
{
    const char first = peek(lexer, 0);
    const char second = peek(lexer, 1);
    if (!first)
        return 1;
    if (second == first && (first == '<' || first == '>') && peek(lexer, 2) == '=')
        return 3;
    const bool pair = (second == '=' && strchr("<>=!+-*/%&|^", first)) ||
                      (second == first && strchr(":<&|+-", first)) ||
                      (first == '-' && second == '>');
    return pair ? 2 : 1;
}

static enum token_kind skip_token(struct lexer *lexer)
{
    const char first = *lexer->next;
    if (char_is_digit(first) || (first == '.' && char_is_digit(peek(lexer, 1)))) {
        skip_number(lexer);
        return TOKEN_NUMBER;
    }
    if (is_name_part(first) || first == '"' || first == '\'')
        return skip_name_or_literal(lexer);
    lexer->next += sign_size(lexer);
    return TOKEN_SIGN;
}

static void skip_directive(struct lexer *lexer)
{
    while (!at_line_end(lexer))
        if (!skip_splice(lexer) && !skip_comment(lexer))
            (void)skip_token(lexer);
}

/* cudafe++ writes `# 12` where only the line changes, and for MSVC `#line 12`. */
static void follow_bare_marker(struct lexer *lexer, struct slice directive)
{
    const size_t start = slice_starts(directive, "# ")       ? 2
                         : slice_starts(directive, "#line ") ? 6
                                                             : 0;
    const char *end = slice_end(directive).at;
    uint64_t line = 0;
    if (start &&
        slice_to_number(slice_between(directive.at + start, end - (end[-1] == '\r')), &line))
        lexer->place.line = (unsigned)line - 1;
}

struct token lexer_next(struct lexer *lexer)
{
    while (lexer->next < lexer->end) {
        if (char_is_space(*lexer->next)) {
            lexer->within_line &= *lexer->next != '\n';
            step(lexer);
        } else if (!skip_splice(lexer) && !skip_comment(lexer)) {
            break;
        }
    }
    struct token token = {TOKEN_END, {lexer->next, 0}, lexer->place};
    if (lexer->next == lexer->end)
        return token;
    if (*lexer->next == '#' && !lexer->within_line) {
        token.kind = TOKEN_DIRECTIVE;
        skip_directive(lexer);
    } else {
        token.kind = skip_token(lexer);
    }
    lexer->within_line = true;
    token.text = slice_between(token.text.at, lexer->next);
    struct line_marker marker;
    if (token.kind == TOKEN_DIRECTIVE && line_marker_parse(&token, &marker))
        lexer->place = (struct place){marker.place.file, marker.place.line - 1};
    else if (token.kind == TOKEN_DIRECTIVE)
        follow_bare_marker(lexer, token.text);
    return token;
}

struct token lexer_next_code(struct lexer *lexer)
{
    struct token token = lexer_next(lexer);
    while (token.kind == TOKEN_DIRECTIVE)
        token = lexer_next(lexer);
    return token;
}

bool lexer_is_at(struct lexer lexer, const char *word)
{
    const struct token next = lexer_next_code(&lexer);
    return token_is(&next, word);
}

bool line_marker_parse(const struct token *directive, struct line_marker *marker)
{
    struct lexer lexer = lexer_within(directive);
    struct token number = lexer_next(&lexer);
    if (token_is(&number, "line"))
        number = lexer_next(&lexer);
    uint64_t line = 0;
    if (!slice_to_number(number.text, &line))
        return false;
    const struct slice name = lexer_next(&lexer).text;
    if (name.size < 2 || *name.at != '"')
        return false;
    *marker = (struct line_marker){.place = {{name.at + 1, name.size - 2}, (unsigned)line}};
    for (struct token flag; (flag = lexer_next(&lexer)).kind != TOKEN_END;) {
        marker->changes_file |= token_among(&flag, "1 2");
        marker->enters |= token_is(&flag, "1");
        marker->system |= token_is(&flag, "3");
    }
    return true;
}

bool token_is(const struct token *token, const char *word)
{
    return token->kind != TOKEN_LITERAL && slice_is(token->text, word);
}

bool token_among(const struct token *token, const char *list)
{
    return token->kind != TOKEN_LITERAL && slice_among(token->text, list);
}

int token_nesting(const struct token *token)
{
    if (token->kind != TOKEN_SIGN)
        return 0;
    const char sign = *token->text.at;
    return (sign == '(' || sign == '[' || sign == '{') -
           (sign == ')' || sign == ']' || sign == '}');
}

bool token_assigns(const struct token *token)
{
    return token_among(token, "= += -= *= /= %= &= |= ^= <<= >>= ++ --");
}

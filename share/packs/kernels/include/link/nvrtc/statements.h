/* Splits PTX into directives, labels and instructions. */
#ifndef NVCC_SAFE_NVRTC_STATEMENTS_H
#define NVCC_SAFE_NVRTC_STATEMENTS_H

#include "span.h"

enum statement_kind { DIRECTIVE, LABEL, INSTRUCTION };

/* For `@!%p1 ld.global.u32 %r1, [%rd2];` the fields are as their comments show. */
struct statement {
    enum statement_kind kind;
    struct span whole;     /* all of it, without the semicolon */
    struct span guard;     /* !%p1 */
    struct span name;      /* ld; also a label's name, or a directive's without its dot */
    struct span modifiers; /* global.u32 */
    struct span operands;  /* %r1, [%rd2] */
    bool waits;            /* it is in a loop that may wait for another thread; see waits.h */
};

struct statements {
    struct statement *at;
    size_t count;
};

static const char *skip_to_statement(const char *at)
{
    for (;;) {
        at += strspn(at, BLANKS "{}();");
        const char *end = NULL;
        if (strncmp(at, "//", 2) == 0)
            end = at + strcspn(at, "\n");
        else if (strncmp(at, "/*", 2) == 0)
            end = strstr(at + 2, "*/") ? strstr(at + 2, "*/") + 2 : at + strlen(at);
        if (!end)
            return at;
        at = end;
    }
}

/* Not every directive has a semicolon, and a file's name in quotes may hold one. */
static const char *end_of_directive(const char *at)
{
    at += strcspn(at, ";\n\"");
    return *at == '"' ? at + strcspn(at, "\n") : at;
}

static struct statement read_statement(const char *at)
{
    const char *after_word = at + strcspn(at, BLANKS ":;.");
    const char *colon = after_word + strspn(after_word, " \t");
    if (*colon == ':')
        return (struct statement){.kind = LABEL,
                                  .whole = span_between(at, colon + 1),
                                  .name = span_between(at, after_word)};
    struct statement statement = {.kind = *at == '.' ? DIRECTIVE : INSTRUCTION};
    statement.whole = span_between(at, *at == '.' ? end_of_directive(at) : at + strcspn(at, ";"));
    struct span rest = statement.whole;
    if (*at == '.' || *at == '@')
        rest = span_trim((struct span){at + 1, rest.size - 1});
    if (*at == '@')
        statement.guard = span_take(&rest, BLANKS);
    rest = span_trim(rest);
    statement.modifiers = span_take(&rest, BLANKS);
    statement.name = span_take(&statement.modifiers, ".");
    statement.operands = span_trim(rest);
    return statement;
}

/* The caller frees the list, which is empty if memory ran out. */
static struct statements statements_of(const char *ptx)
{
    struct statements list = {0};
    size_t room = 0;
    for (const char *at = skip_to_statement(ptx); *at; at = skip_to_statement(at)) {
        if (list.count == room) {
            room = 2 * room + 256;
            struct statement *larger = realloc(list.at, room * sizeof *larger);
            if (!larger)
                return (struct statements){list.at, 0};
            list.at = larger;
        }
        list.at[list.count] = read_statement(at);
        at += list.at[list.count++].whole.size;
    }
    return list;
}

/* Whether it is an instruction with one of the space-separated names. */
static bool is(const struct statement *statement, const char *names)
{
    return statement->kind == INSTRUCTION && span_among(statement->name, names);
}

/* Whether it has one of the space-separated modifiers. */
static bool has(const struct statement *statement, const char *modifiers)
{
    for (struct span rest = statement->modifiers; rest.size;)
        if (span_among(span_take(&rest, "."), modifiers))
            return true;
    return false;
}

/* Counts from 0. A vector in braces is one operand. Empty if there are not so many. */
static struct span operand(const struct statement *statement, int number)
{
    struct span rest = statement->operands;
    struct span found = {0};
    for (int i = 0; i <= number; i++) {
        rest = span_trim(rest);
        const bool is_vector = rest.size && *rest.at == '{';
        found = span_take(&rest, is_vector ? "}" : ",");
        if (is_vector)
            (void)span_take(&rest, ",");
    }
    return span_trim(found);
}

static bool is_old_warp_instruction(const struct statement *statement)
{
    return is(statement, "shfl vote") && !has(statement, "sync");
}

#endif

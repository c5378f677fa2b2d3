/* Members that a struct has lost: asked for with cudaDeviceGetAttribute, or read through a view. */
#include "wrapper/port/task.h"
#include "wrapper/syntax/objects.h"

#include <string.h>

enum { OPERAND_STRUCT, OPERAND_VIEW, OPERAND_FIRST_MEMBER };

struct access {
    struct document *document;
    const struct outline *outline;
    size_t start, member; /* `start` is where the object's expression begins */
};

/* The index at which the object of that member starts. The walk stands before the member. */
static size_t object_start(const struct objects *walk, const struct tokens *tokens, size_t member)
{
    size_t start = member - 1;
    while (objects_continued(walk) && tokens->at[start].text.at > objects_continued(walk))
        start--;
    return start;
}

/*
 * Whether the unit has `TYPE name`, or with a NULL type, a member of that name of its own.
 *
 * Takes:  const cudaDeviceProp &card
 * Leaves: auto card = cards[0];
 */
static bool declares(const struct task *task, const char *type, struct slice name)
{
    LIST_EACH (const struct inclusion, file, &task->built->files) {
        if (file->document->is_outside)
            continue;
        const struct outline *outline = document_outline(file->document);
        for (size_t i = 0; i < outline->code.count; i++) {
            const struct token *token = &outline->code.at[i];
            if (!slice_equal(token->text, name) || token_is_member(token))
                continue;
            const struct token *before = token - 1 - token_among(&token[-1], "* &");
            if (type ? token_is(before, type) : !outline_function_at(outline, i))
                return true;
        }
    }
    return false;
}

static bool is_only_read(const struct token *object)
{
    return token_is(&object[1], ".") && !token_assigns(&object[3]) &&
           !token_among(&object[-1], "& ++ --");
}

/*
 * The index of the one call that fills the object, if it is sure to have run before the access.
 *
 * Takes:  cudaGetDeviceProperties(&card, 0); rate = card.clockRate;
 * Leaves: if (ask) { cudaGetDeviceProperties(&card, 0); } rate = card.clockRate;
 */
static size_t find_query(const struct access *access, const struct definition *function)
{
    const struct token *at = access->outline->code.at;
    size_t query = 0;
    /* What follows the access reaches it only in a loop or a lambda that leaves the query out. */
    bool in_loop = false;
    for (size_t i = function->open; i < (in_loop ? function->close : access->start); i++) {
        in_loop |= query && token_among(&at[i], "for while do {");
        if (!slice_equal(at[i].text, at[access->start].text) || token_is_member(&at[i]))
            continue;
        const bool fills =
            token_is(&at[i] - 3, "cudaGetDeviceProperties") && token_is(&at[i - 1], "&");
        if (fills && !query && i < access->start)
            query = i - 3;
        else if (query && !is_only_read(&at[i]))
            return 0;
    }
    ptrdiff_t depth = 0;
    for (size_t i = query; query && i < access->start; i++)
        if ((depth += token_is(&at[i], "{") - token_is(&at[i], "}")) < 0)
            return 0;
    /* A jump may not pass a declaration. */
    const struct tokens *code = &access->outline->code;
    const bool may_jump =
        tokens_have(tokens_between(code, function->open, function->close), "goto") ||
        tokens_have(tokens_between(code, query, function->close), "case default");
    return may_jump ? 0 : query;
}

static bool same_conditions(const struct outline *outline, const char *query, const char *use)
{
    LIST_EACH (const struct slice, conditional, &outline->conditionals)
        if (slice_holds(*conditional, query) && !slice_holds(*conditional, use))
            return false;
    return true;
}

/* Where our own query goes: on the line after the project's, or before an `if` that makes it. */
static const char *line_for_query(const struct access *access, size_t start, size_t query)
{
    const struct outline *outline = access->outline;
    const struct token *at = outline->code.at;
    if (token_is(&at[start], "if")) {
        /* It must be the first thing that the condition does. */
        for (size_t i = start; i < query; i++)
            if (!token_among(&at[i], "( ! == != cudaSuccess") && !token_has_arguments(&at[i]))
                return NULL;
        const bool starts_line =
            token_among(&at[start - 1], "; { }") && at[start - 1].place.line < at[start].place.line;
        if (!starts_line || at[query].place.line != at[start].place.line)
            return NULL;
        return line_start(text_string(&access->document->text), at[start].text.at);
    }
    const size_t end = tokens_statement_end(&outline->code, start);
    if (token_among(&at[start], "for while do else switch") || !token_is(&at[end], ";") ||
        at[end + 1].place.line == at[end].place.line ||
        slice_contains(slice_between(at[end].text.at, line_end(at[end].text.at)), "/*"))
        return NULL;
    return line_after(at[end].text.at);
}

static bool ask_for(const struct task *task, const struct access *access, const char *attribute)
{
    const struct outline *outline = access->outline;
    const struct token *at = outline->code.at;
    const struct definition *function = outline_function_at(outline, access->member);
    const size_t query =
        function && access->start + 2 == access->member && is_only_read(&at[access->start])
            ? find_query(access, function)
            : 0;
    if (!query || !token_is(&at[query + 6], ")"))
        return false;
    const size_t start = tokens_statement_start(&outline->code, query);
    const char *line = line_for_query(access, start, query);
    const char *first = text_string(&access->document->text);
    const char *name = str_format("%s_%s", slice_string(at[access->start].text),
                                  slice_string(at[access->member].text));
    if (!line || strstr(first, name) ||
        !same_conditions(outline, at[query].text.at, at[access->member].text.at))
        return false;
    const char *indent = slice_string(line_indent(first, at[start].text.at));
    project_insert_line(task->project, access->document, task->rule->name, line,
                        str_format("%sint %s = 0;", indent, name));
    project_insert_line(task->project, access->document, task->rule->name, line,
                        str_format("%scudaDeviceGetAttribute(&%s, %s, %s);", indent, name,
                                   attribute, slice_string(at[query + 5].text)));
    task_edit(task, access->document,
              slice_spanning(at[access->start].text, at[access->member].text), name,
              str_format("read %s in place of the member", name));
    return true;
}

/* C++'s view takes any type, and C's only the struct. */
static void read_through_view(const struct task *task, struct document *document,
                              const struct token *start, const struct token *sign, const char *view)
{
    const bool in_c = !task->built->unit.has_cuda_source && task->built->sources.count &&
                      str_ends(task->built->sources.at[0]->path, ".c");
    const bool is_pointer = token_is(sign, "->");
    if (token_is(start, view) || token_is(start, str_format("%s_at", view)))
        return;
    task_edit(task, document, slice_start(start->text),
              in_c ? str_format("%s_at(%s", view, is_pointer ? "" : "&")
                   : str_format("%s(%s", view, is_pointer ? "*" : ""),
              str_format("read %s through %s", slice_string(sign[1].text), view));
    task_edit(task, document, sign->text, in_c ? ")->" : ").", NULL);
}

static const char *operand_for(const struct port_step *step, const struct token *member)
{
    for (size_t i = OPERAND_FIRST_MEMBER; i < step->operands.count; i++) {
        const char *operand = step->operands.at[i];
        if (slice_equal(member->text, (struct slice){operand, strcspn(operand, ":")}))
            return operand;
    }
    return NULL;
}

static enum members_result port_tokens(const struct task *task, const struct port_step *step,
                                       struct document *document, const struct tokens *tokens)
{
    const struct outline *outline = document_outline(document);
    enum members_result result = MEMBERS_NOT_FOUND;
    struct objects walk = {0};
    for (size_t i = 1; i < tokens->count; i++) {
        const struct token *member = &tokens->at[i];
        objects_follow(&walk, member - 1);
        const char *operand = token_is_member(member) ? operand_for(step, member) : NULL;
        if (!operand)
            continue;
        const struct access access = {document, outline, object_start(&walk, tokens, i), i};
        const bool is_known = declares(task, step->operands.at[OPERAND_STRUCT], member[-2].text);
        if (!is_known && declares(task, NULL, member->text))
            continue;
        if (document->untouchable) {
            const struct site place = {"", document->path, member->place.line, ""};
            task_list(task, &place, task_fix(task));
        } else if (tokens->at == outline->code.at && is_known && strchr(operand, ':') &&
                   ask_for(task, &access, strchr(operand, ':') + 1)) {
            result = result == MEMBERS_NOT_FOUND ? MEMBERS_PORTED : result;
        } else {
            read_through_view(task, document, &tokens->at[access.start], &member[-1],
                              step->operands.at[OPERAND_VIEW]);
            result =
                port_includes_for(task, document, member->text.at) && result != MEMBERS_NEED_HEADER
                    ? MEMBERS_PORTED
                    : MEMBERS_NEED_HEADER;
        }
    }
    return result;
}

enum members_result port_members(const struct task *task, const struct port_step *step)
{
    enum members_result result = MEMBERS_NOT_FOUND;
    LIST_EACH (const struct inclusion, file, &task->built->files) {
        if (!strstr(text_string(&file->document->text), step->operands.at[OPERAND_STRUCT]) &&
            file->document->is_outside)
            continue;
        const struct outline *outline = document_outline(file->document);
        LIST_EACH (const struct tokens, tokens, &outline->all_code) {
            const enum members_result found = port_tokens(task, step, file->document, tokens);
            result = found > result ? found : result;
        }
    }
    return result;
}

#include "wrapper/port/task.h"

#include "wrapper/base/path.h"
#include "wrapper/cuda/quoting.h"

#include <string.h>

const char *task_fix(const struct task *task)
{
    return task->rule->fix ? task->rule->fix : task->rule->reason;
}

struct document *task_file(const struct task *task, const struct site *place)
{
    return place && place->line ? built_file(task->built, task->project, place->file) : NULL;
}

void task_edit(const struct task *task, struct document *document, struct slice part,
               const char *with, const char *words)
{
    project_edit(task->project, document, (struct replacement){task->rule->name, part, with},
                 words);
}

void task_list(const struct task *task, const struct site *place, const char *words)
{
    const struct built *built = task->built;
    const struct document *document = task_file(task, place);
    struct entry entry = {task->rule->name, built->record.unit, 0, words};
    if (document) {
        entry.file = document->name;
        entry.line = place->line;
    } else if (built->sources.count) {
        document = built->sources.at[0];
        entry.file = document->name;
        entry.line = 1;
    }
    if (document && document->untouchable)
        entry.words = str_format("%s (the file %s)", words, document->untouchable);
    project_tell(task->project, &task->project->left, entry);
}

/* -w would hide a #warning, and -Werror would stop at it. */
static const char *warning_line(const struct task *task, const char *words)
{
    bool needs_pragma = task->built->unit.host == HOST_MSVC;
    WORDS_EACH (word, &task->built->record.argv)
        needs_pragma |= str_among(*word, "-w --disable-warnings") || strstr(*word, "-Werror") ||
                        strstr(*word, "=-w") || strstr(*word, ",-w");
    words = str_replace(str_replace(str_replace(words, "\\", "/"), "\"", "'"), "\n", " ");
    return str_format(needs_pragma ? "#pragma message(\"warning: %s [%s]\")"
                                   : "#warning \"%s [%s]\"",
                      words, task->rule->name);
}

/* The start of a line, at the statement or before it, that a directive can be put in front of. */
static const char *line_for_directive(struct document *document, const char *at, bool outside)
{
    const struct outline *outline = document_outline(document);
    const char *first = text_string(&document->text);
    LIST_EACH (const struct directive, directive, &outline->directives)
        if (at >= directive->text.at && at < slice_end(directive->text).at)
            return line_starts_with(first, directive->text.at)
                       ? line_start(first, directive->text.at)
                       : outline->top;
    size_t index = outline_first_from_line(outline, document_line(document, at));
    const struct definition *function = outline_function_at(outline, index);
    if (index == outline->code.count)
        return outline->top;
    for (index = outside && function ? function->start : index;; index--) {
        index = tokens_statement_start(&outline->code, index);
        const char *start = outline->code.at[index].text.at;
        /* `#pragma unroll` must stay next to its loop. */
        const char *above = line_start(first, start) > first
                                ? line_start(first, line_start(first, start) - 1)
                                : NULL;
        if (above && str_starts(slice_end(line_indent(first, above)).at, "#pragma unroll"))
            return above;
        if (line_starts_with(first, start))
            return line_start(first, start);
        if (!index)
            return outline->top;
    }
}

/* A function, or else the file, gets each rule's warning once, and the same words once. */
static void put_warning(const struct task *task, struct document *document, const char *at,
                        const char *words)
{
    const struct outline *outline = document_outline(document);
    const struct definition *function =
        at ? outline_function_at(outline,
                                 outline_first_from_line(outline, document_line(document, at)))
           : NULL;
    struct slice reach = slice_of(text_string(&document->text));
    if (function && at >= line_start(reach.at, outline->code.at[function->start].text.at))
        reach = slice_between(function->start ? outline->code.at[function->start - 1].text.at
                                              : reach.at,
                              outline->code.at[function->close].text.at);
    const char *line = warning_line(task, words);
    const char *key =
        str_format("warning %s %p", task->rule->name, (const void *)slice_end(reach).at);
    if (slice_contains(reach, str_format(" [%s]\"", task->rule->name)) ||
        !project_first_time(task->project, document, key) ||
        !project_first_time(task->project, document,
                            str_format("warning %s %p", words, (const void *)slice_end(reach).at)))
        return;
    /* nvcc keeps no pragma of a kernel's body for the compiler that would print it. */
    const char *place =
        at ? line_for_directive(document, at, str_starts(line, "#pragma")) : outline->top;
    project_insert_line(task->project, document, task->rule->name, place, line);
}

void task_warn_at(const struct task *task, struct document *document, const char *at,
                  const char *words)
{
    project_tell(task->project, &task->project->left,
                 document_entry(document, at, task->rule->name, words));
    put_warning(task, document, at, words);
}

void task_warn(const struct task *task, const struct site *place, const char *words)
{
    struct document *document = task_file(task, place);
    task_list(task, place, words);
    if (document && !document->untouchable) {
        const struct outline *outline = document_outline(document);
        const size_t index = outline_first_from_line(outline, place->line);
        put_warning(task, document,
                    index < outline->code.count ? outline->code.at[index].text.at : NULL, words);
        return;
    }
    if (document)
        words = str_format("%s:%u: %s", path_name(document->name), place->line, words);
    bool warned = task->built->sources.count > 0;
    LIST_EACH (struct document *const, source, &task->built->sources) {
        warned &= !(*source)->untouchable;
        if (!(*source)->untouchable)
            put_warning(task, *source, NULL, words);
    }
    task->project->withheld |= !warned;
}

const char *flag_value(const struct words *flag, const char *option)
{
    const char *glued = str_after(flag->at[0], option);
    const char *value = glued && *glued ? glued : glued && flag->count == 2 ? flag->at[1] : NULL;
    const struct words items = value && *value == '"' ? split_comma_list(value) : WORDS(value);
    return items.count ? items.at[0] : NULL;
}

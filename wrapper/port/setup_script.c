/* Edits of setup.py that take Python. */
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/port/build_files.h"

#include <string.h>

static bool import_os(const struct task *task, struct document *script)
{
    const char *first = NULL;
    for (const char *line = text_string(&script->text); *line; line = line_after(line)) {
        if (str_starts(line, "import os") && strchr("\r\n.,", line[strlen("import os")]))
            return true;
        if (!first && (str_starts(line, "import ") ||
                       (str_starts(line, "from ") && !str_starts(line, "from __future__") &&
                        slice_contains(slice_between(line, line_end(line)), " import "))))
            first = line;
    }
    if (first)
        project_insert_line(task->project, script, task->rule->name, first, "import os");
    return first;
}

/* Only a string that is an item of a list by itself. */
static bool make_absolute(const struct task *task, struct document *script, const char *folder)
{
    const char *first = text_string(&script->text);
    bool any = false;
    for (const char *at = first; (at = strstr(at, "-I")); at++) {
        if (at == first || !strchr("'\"", at[-1]) || build_is_comment(first, at))
            continue;
        const char quote = at[-1];
        const char *name = str_slice(at + 2, strcspn(at + 2, "'\"\n"));
        const char *close = at + 2 + strlen(name);
        if (*close != quote || !strchr(",]\r\n", close[1 + strspn(close + 1, " ")]) ||
            path_is_absolute(name) || !*name ||
            !file_same(path_join(path_parent(script->path), name), folder) ||
            !import_os(task, script))
            continue;
        task_edit(task, script, slice_between(at + 2, close + 1),
                  str_format("%c + os.path.abspath(%c%s%c)", quote, quote, name, quote),
                  str_format("made %s absolute", name));
        any = true;
    }
    return any;
}

bool port_absolute(const struct task *task)
{
    bool all = task->flags.count > 0;
    LIST_EACH (const struct flag_change, change, &task->flags) {
        const char *folder = change->with.count ? flag_value(&change->with, "-I") : NULL;
        bool found = false;
        LIST_EACH (struct document *const, file, &task->built->build_files)
            found |= folder && str_ends((*file)->path, ".py") && make_absolute(task, *file, folder);
        all &= found;
    }
    return all;
}

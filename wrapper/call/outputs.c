#include "wrapper/call/outputs.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"

static bool is_input(const struct command *command, const char *path)
{
    LIST_EACH (const struct argument, argument, &command->arguments)
        if (argument->kind == ARGUMENT_INPUT &&
            str_equal(path_name(argument->name), path_name(path)) &&
            (str_equal(argument->name, path) || file_same(argument->name, path)))
            return true;
    return false;
}

struct outputs outputs_watch(const struct plan *plan, const struct words *paths,
                             enum output_manner manner)
{
    const bool takes_drafts = manner == OUTPUTS_AS_DRAFTS && !plan->unit.probe &&
                              plan->unit.mode > MODE_PREPROCESS && !plan->command.opaque;
    struct outputs outputs = {0};
    WORDS_EACH (path, paths) {
        if (is_input(&plan->command, *path))
            continue;
        const struct draft draft = {*path, takes_drafts ? draft_name(*path) : NULL};
        LIST_PUSH(&outputs, (struct output_file){draft, file_stamp(*path)});
    }
    return outputs;
}

struct drafts outputs_drafts(const struct outputs *outputs)
{
    struct drafts drafts = {0};
    LIST_EACH (const struct output_file, file, outputs)
        if (file->draft.path)
            LIST_PUSH(&drafts, file->draft);
    return drafts;
}

const char *outputs_locate(const struct outputs *outputs, const char *path)
{
    const struct drafts drafts = outputs_drafts(outputs);
    LIST_EACH (const struct draft, draft, &drafts)
        if (str_equal(draft->output, path) && file_exists(draft->path))
            return draft->path;
    return path;
}

void outputs_name_in(const struct outputs *outputs, struct output *printed)
{
    const struct drafts drafts = outputs_drafts(outputs);
    LIST_EACH (const struct draft, draft, &drafts)
        output_replace(printed, path_name(draft->path), path_name(draft->output));
}

static bool was_written_in_place(const struct output_file *file)
{
    const struct file_info info = file_info(file->draft.output);
    return info.kind == FILE_REGULAR && !info.is_link &&
           !str_equal(file_stamp(file->draft.output), file->stamp);
}

void outputs_discard(const struct outputs *outputs)
{
    LIST_EACH (const struct output_file, file, outputs) {
        if (file->draft.path)
            (void)file_remove(file->draft.path);
        if (was_written_in_place(file))
            (void)file_remove(file->draft.output);
    }
}

void outputs_remove_earlier(const struct outputs *outputs)
{
    const struct drafts drafts = outputs_drafts(outputs);
    LIST_EACH (const struct draft, draft, &drafts)
        (void)file_remove(draft->output);
}

const char *outputs_publish(const struct outputs *outputs)
{
    const struct drafts drafts = outputs_drafts(outputs);
    LIST_EACH (const struct draft, draft, &drafts) {
        if (draft_publish(draft))
            continue;
        const char *error = str_format("cannot write %s: %s", draft->output, file_error());
        outputs_discard(outputs);
        return error;
    }
    return NULL;
}

#include "rules/pack.h"

#include "rules/rule_warnings.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <stdlib.h>
#include <string.h>

enum { RULE_FILE_LIMIT = 4 << 20 };

struct rule_files LIST(struct rule_file);

/* Returns the whole message for a failure, or NULL. So do the functions that follow. */
static const char *read_file(const char *path, struct text *content)
{
    return file_read(path, RULE_FILE_LIMIT, content)
               ? NULL
               : str_format("cannot read the rules in %s: %s", path, file_error());
}

static const char *read_condition(struct conditions *conditions, const struct ini_entry *entry)
{
    const char *cause = entry->kind == INI_VALUE && str_among(entry->name, CONDITION_KEYS)
                            ? conditions_read(conditions, entry)
                            : str_format("`%s` is not a condition; those are %s", entry->name,
                                         str_replace(CONDITION_KEYS, " ", ", "));
    return cause ? str_format("%s: %s", ini_place_name(entry->place), cause) : NULL;
}

static const char *read_conditions(struct rules *rules, struct rule_file *pack, const char *path)
{
    struct conditions *conditions = mem_alloc(sizeof *conditions);
    struct text content = {0};
    struct ini ini = {0};
    const char *error = read_file(path, &content);
    if (error || !ini_parse(&ini, path, &content, &error))
        return error;
    pack->shared = conditions;
    LIST_EACH (const struct ini_entry, entry, &ini)
        if ((error = read_condition(conditions, entry)))
            return error;
    if (pack->origin == RULES_SHIPPED)
        return NULL;
    LIST_EACH (const struct ini_entry, entry, &ini)
        (void)warnings_about_entry(&rules->warnings, entry);
    error = patterns_check(&conditions->companions);
    return error ? error : patterns_check(&conditions->vetoes);
}

/* The path of `pack` is that of its folder. */
static const char *list_pack(struct rules *rules, struct rule_file pack, struct rule_files *files)
{
    const struct words names = file_list(pack.path);
    const char *error = words_contain(&names, "pack.conf")
                            ? read_conditions(rules, &pack, path_join(pack.path, "pack.conf"))
                            : NULL;
    WORDS_EACH (name, &names)
        if (str_ends(*name, ".rules"))
            LIST_PUSH(files, (struct rule_file){path_join(pack.path, *name), pack.origin, pack.pack,
                                                pack.shared});
    return error;
}

static bool load_files(struct rules *rules, const struct rule_files *files, const char **error)
{
    LIST_EACH (const struct rule_file, file, files) {
        struct text content = {0};
        if ((*error = read_file(file->path, &content)) ||
            !rules_add_file(rules, file, &content, error))
            return false;
    }
    return true;
}

const char *pack_folder_of(const char *path)
{
    return path_join(system_cwd(), file_info(path).kind == FILE_FOLDER ? path : path_parent(path));
}

bool pack_load(struct rules *rules, const char *path, const char *pack, const char **error)
{
    const struct rule_file file = {path, RULES_USERS, pack, NULL};
    struct rule_files files = {0};
    if (file_info(path).kind != FILE_FOLDER)
        LIST_PUSH(&files, file);
    else if ((*error = list_pack(rules, file, &files)))
        return false;
    return load_files(rules, &files, error);
}

static int by_file_name(const void *a, const void *b)
{
    const char *first = ((const struct rule_file *)a)->path;
    const char *second = ((const struct rule_file *)b)->path;
    const int order = strcmp(path_name(first), path_name(second));
    return order ? order : strcmp(first, second);
}

bool packs_load(struct rules *rules, const char *folder, enum rule_origin origin,
                const char **error)
{
    const struct words packs = file_list(folder);
    struct rule_files files = {0};
    WORDS_EACH (name, &packs) {
        const char *pack = path_join(folder, *name);
        if ((*error = list_pack(rules, (struct rule_file){pack, origin, pack, NULL}, &files)))
            return false;
    }
    if (!files.count) {
        *error = str_format("cannot read the rules in %s: it is missing or empty", folder);
        return false;
    }
    qsort(files.at, files.count, sizeof *files.at, by_file_name);
    return load_files(rules, &files, error);
}

#include "wrapper/config/context.h"

#include "rules/pack.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/config/install.h"
#include "wrapper/config/plain_folder.h"

enum { DATA_FILE_LIMIT = 4 << 20 };

static void load_shipped(struct context *context)
{
    const char *table = install_data("cuda.table");
    const char *error = NULL;
    struct text content = {0};
    if (!file_read(table, DATA_FILE_LIMIT, &content) ||
        !arch_table_parse(&context->table, text_string(&content)))
        error = str_format("%s is missing or damaged", table);
    if (error || !packs_load(&context->rules, path_join(context->data_folder, "packs"),
                             RULES_SHIPPED, &error)) {
        context->broken_install = error;
        context->rules = (struct rules){0};
    }
}

bool context_load(struct context *context, const char **error)
{
    *context = (struct context){0};
    struct settings *settings = &context->settings;
    if (!settings_load(settings, error))
        return false;
    if (settings->disable)
        return true;

    context->data_folder = plain_folder(settings, path_parent(install_data("packs")));
    load_shipped(context);
    WORDS_EACH (path, &settings->rule_files)
        if (!pack_load(&context->rules, *path, plain_folder(settings, pack_folder_of(*path)),
                       error))
            return false;
    words_extend(&settings->warnings, &context->rules.warnings);
    WORDS_EACH (name, &settings->skip) {
        if (!rules_skip(&context->rules, *name) && !rules_find(context_advice(context), *name))
            words_add(&settings->warnings,
                      str_format("%s: there is no rule `%s` to skip; `nvcc-safe rules` lists them",
                                 settings->sources[SETTING_SKIP].origin, *name));
    }
    return true;
}

const struct rules *context_advice(struct context *context)
{
    const char *error = NULL;
    if (!context->advice.slots.count &&
        packs_load(&context->advice, install_data("advice"), RULES_SHIPPED, &error))
        WORDS_EACH (name, &context->settings.skip)
            (void)rules_skip(&context->advice, *name);
    return &context->advice;
}

struct cache *context_open_cache(struct context *context, enum cache_patience patience)
{
    if (!context->cache)
        context->cache = cache_open(context->settings.dir, context->settings.max_bytes, patience);
    return context->cache;
}

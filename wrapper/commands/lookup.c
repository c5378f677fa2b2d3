#include "wrapper/commands/lookup.h"

#include "cache/log.h"
#include "wrapper/base/ini.h"
#include "wrapper/base/path.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/commands/commands.h"
#include "wrapper/crash/contents.h"

static void keep(const char *json, void *text)
{
    text_add(text, json);
}

const char *lookup_call(struct context *context, const char *id)
{
    struct log_filter filter = {.limit = 1};
    if (!str_equal(id, "last") && (!str_to_number(id, &filter.id) || filter.id < 1)) {
        say_error("`%s` is not an ID; `nvcc-safe log` lists them, and `last` is the newest", id);
        return NULL;
    }
    struct cache *cache = context_open_cache(context, CACHE_FOR_USER);
    /* Allocated here, so that it outlasts the visit. */
    struct text json = {0};
    text_add(&json, "");
    if (!log_each(cache, &filter, keep, &json))
        (void)subcommand_log_trouble(cache);
    else if (!json.size)
        say_error("there is no call `%s` in the log; `nvcc-safe log` lists them", id);
    return json.size ? json.data : NULL;
}

static const char *find_folder(struct context *context, const char *id)
{
    const char *dir = context->settings.dir;
    if (file_exists(path_join(id, "crash.ini")))
        return path_join(system_cwd(), id);
    if (dir && *id && !path_has_folder(id) && file_exists(bundle_path(dir, id)))
        return bundle_path(dir, id);
    const char *json = lookup_call(context, id);
    if (!json)
        return NULL;
    const struct record record = log_parse(context->cache, json);
    if (!record_bundle(&record))
        say_error("call %s has no reproducer, since %s", id,
                  record.crashes.count ? "none could be written" : "nothing crashed");
    return record_bundle(&record);
}

static const char *value_of(const struct ini *ini, const char *key)
{
    LIST_EACH (const struct ini_entry, entry, ini)
        if (str_equal(entry->name, key))
            return entry->value;
    return "";
}

bool lookup_bundle(struct context *context, const char *id, struct bundle *bundle)
{
    const char *folder = find_folder(context, id);
    if (!folder)
        return false;
    const char *path = path_join(folder, "crash.ini");
    struct text content = {0};
    struct ini ini = {0};
    const char *error = NULL;
    int64_t format = 0;
    int64_t status = 0;
    if (!file_read(path, 1 << 20, &content))
        error =
            str_format("cannot read %s: %s. Old reproducers are removed to keep within `max_size`",
                       path, file_error());
    else if (ini_parse(&ini, path, &content, &error) &&
             !(str_to_number(value_of(&ini, "format"), &format) && format <= BUNDLE_FORMAT &&
               str_to_number(value_of(&ini, "status"), &status)))
        error =
            str_format("%s is damaged, or from a newer nvcc-safe; its script may still run", path);
    if (error) {
        say_error("%s", error);
        return false;
    }
    const char *input = path_name(value_of(&ini, "input"));
    *bundle = (struct bundle){
        folder, path_join(folder, str_format("replay%s", platform.script_suffix)), (int)status,
        *input ? path_join(path_join(folder, "input"), input) : NULL, value_of(&ini, "signature")};
    return true;
}

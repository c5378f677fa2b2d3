/* Our settings, our own files, and the folders that a build writes to. */
#include "wrapper/diagnosis/checkup.h"

#include "cache/log.h"
#include "wrapper/base/display.h"
#include "wrapper/base/file.h"
#include "wrapper/base/machine.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <inttypes.h>

void check_settings(struct checkup *checkup)
{
    struct context *context = &checkup->context;
    const struct settings *settings = &context->settings;
    const char *error = NULL;
    if (!context_load(context, &error)) {
        checkup_add(checkup, HEALTH_PROBLEM, "settings", error,
                    "correct it: every call fails until then. The other checks use defaults");
        *context = (struct context){.settings = settings_defaults()};
        return;
    }
    struct words changed = {0};
    for (enum setting_key key = SETTING_NVCC; key < SETTING_COUNT; key++) {
        const struct setting_source source = settings->sources[key];
        if (!str_equal(source.origin, "default"))
            words_add(&changed,
                      str_format("%s = %s (%s)", setting_name(key), source.value, source.origin));
    }
    checkup_add(checkup, HEALTH_OK, "settings",
                changed.count ? words_join(&changed, ", ") : "all at their defaults", NULL);
    WORDS_EACH (warning, &settings->warnings)
        checkup_add(checkup, HEALTH_WARNING, "settings", *warning, NULL);
    if (settings->disable)
        checkup_add(checkup, HEALTH_WARNING, "settings",
                    "`disable` is on, so nothing is repaired, retried or logged",
                    str_format("turn it off in %s", settings->sources[SETTING_DISABLE].origin));
    if (settings->launcher && !file_find_programs(settings->launcher).count)
        checkup_add(checkup, HEALTH_WARNING, "settings",
                    str_format("the launcher %s is not installed", settings->launcher),
                    "install it, or unset `launcher`");
    if (context->broken_install)
        checkup_add(checkup, HEALTH_PROBLEM, "install", context->broken_install,
                    "install nvcc-safe again: nothing is repaired until then");
}

/* Why a file cannot be written there, or NULL. */
static const char *write_trouble(const char *folder)
{
    static const char content[64 << 10];
    const char *path = path_join(folder, str_format(".nvcc-safe-doctor-%" PRId64, system_pid()));
    if (!file_write(path, content, sizeof content, FILE_DATA))
        return file_error();
    (void)file_remove(path);
    return NULL;
}

static void check_temporary(struct checkup *checkup)
{
    /* A unit that uses Thrust leaves some tens of megabytes there for each target. */
    enum { FULL_KB = 32 << 10, TIGHT_KB = 1 << 20 };
    static const char topic[] = "temporary";
    const char *fix = str_format("free some space there, or set %s to another folder",
                                 platform.temporary_variable);
    const char *folder = system_folder(FOLDER_TEMPORARY);
    const char *trouble = write_trouble(folder);
    struct volume volume;
    if (trouble || !machine_volume(folder, &volume)) {
        checkup_add(
            checkup, HEALTH_PROBLEM, topic,
            str_format("nvcc cannot write to %s: %s", folder, trouble ? trouble : file_error()),
            str_format("set %s to a folder that you can write to, with free space",
                       platform.temporary_variable));
        return;
    }
    const int64_t free_kb = (int64_t)(volume.free_bytes >> 10);
    const char *room = str_format("%s has %s free", folder, size_name(free_kb));
    if (free_kb < FULL_KB)
        checkup_add(checkup, HEALTH_PROBLEM, topic, str_format("%s, so it is almost full", room),
                    fix);
    else if (free_kb < TIGHT_KB)
        checkup_add(checkup, HEALTH_WARNING, topic,
                    str_format("%s, which a parallel build can fill", room), fix);
    else
        checkup_add(checkup, HEALTH_OK, topic, room, NULL);
    if (!volume.runs_programs)
        checkup_add(checkup, HEALTH_WARNING, topic,
                    str_format("%s is mounted noexec, so builds that run or load what they compile "
                               "there fail (pip, configure tests, PyTorch extensions)",
                               folder),
                    "set TMPDIR to a folder on another file system");
}

static void ignore_call(const char *json, void *context)
{
    (void)json;
    (void)context;
}

static void check_cache(struct checkup *checkup)
{
    struct cache *cache = context_open_cache(&checkup->context, CACHE_FOR_BUILD);
    const char *folder = cache_folder(cache);
    const bool readable = log_each(cache, &(struct log_filter){.limit = 1}, ignore_call, NULL);
    const char *trouble = readable ? write_trouble(folder) : cache_trouble(cache);
    if (!readable || trouble) {
        checkup_add(checkup, HEALTH_WARNING, "cache",
                    str_format("builds work, but are not logged: %s",
                               readable  ? str_format("%s: %s", folder, trouble)
                               : trouble ? trouble
                                         : "unknown cause"),
                    "set NVCC_SAFE_DIR to a folder that you can write to");
        return;
    }
    const int64_t log_kb = (int64_t)(file_info(path_join(folder, "log.db")).size >> 10);
    checkup_add(checkup, HEALTH_OK, "cache",
                str_format("%s; the log takes %s, and `max_size` is %s", folder, size_name(log_kb),
                           checkup->context.settings.sources[SETTING_MAX_SIZE].value),
                NULL);
    if (file_is_remote(folder))
        checkup_add(checkup, HEALTH_NOTE, "cache",
                    "it is on a network file system, which slows each call",
                    "set NVCC_SAFE_DIR to a local folder");
    const struct words names = file_list(folder);
    WORDS_EACH (name, &names)
        if (str_starts(*name, "log.db.damaged-") && !str_ends(*name, "-wal"))
            checkup_add(checkup, HEALTH_NOTE, "cache",
                        str_format("a damaged log was renamed to %s", *name),
                        "delete it when you no longer need it");
}

void check_folders(struct checkup *checkup)
{
    check_temporary(checkup);
    check_cache(checkup);
}

#include "wrapper/config/settings.h"

#include "wrapper/base/file.h"
#include "wrapper/base/ini.h"
#include "wrapper/base/path.h"
#include "wrapper/base/sharing.h"
#include "wrapper/base/system.h"

#include <string.h>

static const struct {
    const char *name;
    const char *variable;
    const char *initial;
} keys[SETTING_COUNT] = {
    [SETTING_NVCC] = {"nvcc", "NVCC_SAFE_NVCC", ""},
    [SETTING_CUDA] = {"cuda", "NVCC_SAFE_CUDA", "auto"},
    [SETTING_TARGETS] = {"targets", "NVCC_SAFE_TARGETS", "local"},
    [SETTING_STRICT] = {"strict", "NVCC_SAFE_STRICT", "off"},
    [SETTING_WERROR] = {"werror", "NVCC_SAFE_WERROR", "off"},
    [SETTING_RETRIES] = {"retries", "NVCC_SAFE_RETRIES", "3"},
    [SETTING_WORKAROUND] = {"workaround", "NVCC_SAFE_WORKAROUND", "off"},
    [SETTING_WAIT] = {"wait", "NVCC_SAFE_WAIT", "600"},
    [SETTING_TIMEOUT] = {"timeout", "NVCC_SAFE_TIMEOUT", "off"},
    [SETTING_LEGACY] = {"legacy", "NVCC_SAFE_LEGACY", "auto"},
    [SETTING_GUARD] = {"guard", "NVCC_SAFE_GUARD", "auto"},
    [SETTING_PRUNE] = {"prune", "NVCC_SAFE_PRUNE", "off"},
    [SETTING_THREADS] = {"threads", "NVCC_SAFE_THREADS", "off"},
    [SETTING_LAUNCHER] = {"launcher", "NVCC_SAFE_LAUNCHER", "none"},
    [SETTING_RULES] = {"rules", "NVCC_SAFE_RULES", "none"},
    [SETTING_SKIP] = {"skip", "NVCC_SAFE_SKIP", "none"},
    [SETTING_DIR] = {"dir", "NVCC_SAFE_DIR", ""},
    [SETTING_MAX_SIZE] = {"max_size", "NVCC_SAFE_MAX_SIZE", "512M"},
    [SETTING_QUIET] = {"quiet", "NVCC_SAFE_QUIET", "off"},
    [SETTING_DISABLE] = {"disable", "NVCC_SAFE_DISABLE", "off"},
};

static const char *const words_for_on = "on 1 yes true";
static const char *const words_for_off = "off 0 no false";

const char *setting_name(enum setting_key key)
{
    return keys[key].name;
}

bool cuda_pin_parse(const char *text, struct cuda_pin *pin)
{
    enum { MOST_MAJOR = 50 };
    pin->has_minor = strchr(text, '.');
    return version_parse(text, &pin->version) && pin->version.major &&
           pin->version.major <= MOST_MAJOR;
}

bool cuda_pin_allows(struct cuda_pin pin, struct version version)
{
    return !pin.version.major || (pin.version.major == version.major &&
                                  (!pin.has_minor || pin.version.minor == version.minor));
}

const char *cuda_pin_name(struct cuda_pin pin)
{
    return pin.has_minor ? version_name(pin.version) : str_format("%d", pin.version.major);
}

/* Each reader returns what it expected, or NULL if that is what it got. */

static const char *read_switch(bool *value, const char *text)
{
    *value = str_among(text, words_for_on);
    return *value || str_among(text, words_for_off) ? NULL : "on or off";
}

static const char *read_count(int *value, const char *text, int most)
{
    int64_t number = 0;
    if (!str_to_number(text, &number) || number < 0 || number > most)
        return str_format("a whole number from 0 to %d", most);
    *value = (int)number;
    return NULL;
}

static const char *read_size(uint64_t *bytes, const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    const char *unit = str_trim(text + digits);
    const int shift = str_among(unit, "k kb kib")   ? 10
                      : str_among(unit, "m mb mib") ? 20
                      : str_among(unit, "g gb gib") ? 30
                                                    : 0;
    int64_t number = 0;
    if (!shift || digits > 7 || !str_to_number(str_slice(text, digits), &number) || !number)
        return "a size with its unit, such as 800K, 512M or 2G";
    *bytes = (uint64_t)number << shift;
    return NULL;
}

static const char *read_targets(struct wanted_setting *wanted, const char *text)
{
    *wanted = (struct wanted_setting){0};
    const struct words items = words_split(text, ",; \t\n\"'");
    if (items.count == 1 && str_among(items.at[0], "none off"))
        return NULL;
    bool understood = items.count > 0;
    WORDS_EACH (item, &items) {
        int number = 0;
        if (str_among(*item, "local native"))
            wanted->local = true;
        else if (str_equal(*item, "all-major"))
            wanted->all_major = true;
        else if (gpu_parse(*item, &number))
            gpus_add(&wanted->listed, number);
        else
            understood = false;
    }
    return understood ? NULL : "local, none, all-major, or GPUs such as 86, 8.6 or sm_86";
}

static const char *read_legacy(enum legacy_setting *legacy, const char *text)
{
    *legacy = str_among(text, words_for_on) ? LEGACY_ON : LEGACY_OFF;
    if (str_equal(text, "auto"))
        *legacy = LEGACY_AUTO;
    return *legacy != LEGACY_OFF || str_among(text, words_for_off) ? NULL : "auto, on or off";
}

static const char *read_guard(enum guard_setting *guard, const char *text)
{
    *guard = str_among(text, words_for_on) ? GUARD_ON : GUARD_OFF;
    if (str_equal(text, "auto"))
        *guard = GUARD_AUTO;
    return *guard != GUARD_OFF || str_among(text, words_for_off) ? NULL : "auto, on or off";
}

static const char *full_path(const char *path, const char *folder)
{
    const char *in_home = system_env("HOME") ? str_after(path, "~/") : NULL;
    return in_home ? path_join(system_env("HOME"), in_home) : path_join(folder, path);
}

/* A bare name is left to be looked up on PATH. */
static const char *program_path(const char *path, const char *folder)
{
    return path_has_folder(path) ? full_path(path, folder) : path;
}

static const char *read_launcher(const char **launcher, const char *text, const char *folder)
{
    const char *lower = str_lower(text);
    *launcher = NULL;
    if (str_among(lower, "none off"))
        return NULL;
    *launcher = path_has_folder(text) ? full_path(text, folder) : lower;
    return str_among(path_program(lower), "ccache sccache")
               ? NULL
               : "ccache, sccache, a path to one, or none";
}

static struct words read_rule_files(const char *text, const char *folder)
{
    struct words files = {0};
    const struct words items = words_split(text, str_format("%s,;\n", platform.list_separator));
    WORDS_EACH (item, &items)
        if (*str_trim(*item) && !str_equal(str_lower(*item), "none"))
            words_add(&files, full_path(ini_unquote(str_trim(*item)), folder));
    return files;
}

static const char *read_value(struct settings *settings, enum setting_key key, const char *text,
                              const char *folder)
{
    const char *lower = str_lower(text);
    const char *cache = NULL;
    switch (key) {
    case SETTING_NVCC:
        settings->nvcc = *text ? program_path(text, folder) : NULL;
        return NULL;
    case SETTING_CUDA:
        settings->cuda = (struct cuda_pin){0};
        return str_equal(lower, "auto") || cuda_pin_parse(lower, &settings->cuda)
                   ? NULL
                   : "auto, or a version such as 12.9 or 12";
    case SETTING_TARGETS:
        return read_targets(&settings->targets, lower);
    case SETTING_STRICT:
        return read_switch(&settings->strict, lower);
    case SETTING_WERROR:
        return read_switch(&settings->werror, lower);
    case SETTING_RETRIES:
        return read_count(&settings->retries, lower, 100);
    case SETTING_WORKAROUND:
        return read_switch(&settings->workaround, lower);
    case SETTING_WAIT:
        return read_count(&settings->wait_seconds, lower, 86400);
    case SETTING_TIMEOUT:
        return read_count(&settings->timeout_seconds, str_among(lower, "off none") ? "0" : lower,
                          86400)
                   ? "off, or seconds up to 86400"
                   : NULL;
    case SETTING_LEGACY:
        return read_legacy(&settings->legacy, lower);
    case SETTING_GUARD:
        return read_guard(&settings->guard, lower);
    case SETTING_PRUNE:
        return read_switch(&settings->prune, lower);
    case SETTING_THREADS:
        settings->threads = str_among(lower, "auto on");
        return settings->threads || str_among(lower, words_for_off) ? NULL : "auto or off";
    case SETTING_LAUNCHER:
        return read_launcher(&settings->launcher, text, folder);
    case SETTING_RULES:
        settings->rule_files = read_rule_files(text, folder);
        return NULL;
    case SETTING_SKIP:
        settings->skip = words_split(str_equal(lower, "none") ? "" : lower, ",; \t\n\"'");
        return NULL;
    case SETTING_DIR:
        cache = system_folder(FOLDER_CACHE);
        settings->dir = *text   ? full_path(text, folder)
                        : cache ? path_join(cache, "nvcc-safe")
                                : NULL;
        return NULL;
    case SETTING_MAX_SIZE:
        return read_size(&settings->max_bytes, lower);
    case SETTING_QUIET:
        return read_switch(&settings->quiet, lower);
    case SETTING_DISABLE:
    case SETTING_COUNT:
        break;
    }
    return read_switch(&settings->disable, lower);
}

/* An empty value means the default. */
static bool apply(struct settings *settings, enum setting_key key, struct setting_source source,
                  const char *folder, const char **error)
{
    source.value = ini_unquote(str_trim(source.value));
    if (!*source.value)
        source.value = keys[key].initial;
    const char *expected = read_value(settings, key, source.value, folder);
    if (expected)
        *error = str_format("%s: `%s` is not a value for `%s`; expected %s", source.origin,
                            source.value, keys[key].name, expected);
    settings->sources[key] = source;
    return !expected;
}

struct settings settings_defaults(void)
{
    struct settings settings = {0};
    const char *error = NULL;
    for (enum setting_key key = SETTING_NVCC; key < SETTING_COUNT; key++)
        (void)apply(&settings, key, (struct setting_source){"", "default"}, ".", &error);
    return settings;
}

/* A comment may follow a value, after a space. */
static const char *without_comments(const char *value)
{
    struct text kept = {0};
    char quote = '\0';
    for (const char *c = value; *c; c++) {
        const bool starts_word = c == value || char_is_space(c[-1]);
        if (*c == '#' && starts_word && !quote) {
            c += strcspn(c, "\n") - 1;
            continue;
        }
        if (*c == quote)
            quote = '\0';
        else if (!quote && starts_word && strchr("'\"", *c))
            quote = *c;
        text_add_char(&kept, *c);
    }
    return text_string(&kept);
}

bool settings_parse(struct settings *settings, const char *path, const struct text *content,
                    const char **error)
{
    struct ini ini = {0};
    if (!ini_parse(&ini, path, content, error))
        return false;
    LIST_EACH (const struct ini_entry, entry, &ini) {
        if (entry->kind == INI_SECTION) {
            *error = str_format("%s: a settings file has no sections; rules go in a file of their "
                                "own, named by `rules = FILE`",
                                ini_place_name(entry->place));
            return false;
        }
        const char *name = str_replace(str_replace(entry->name, "-", "_"), "nvcc_safe_", "");
        enum setting_key key = SETTING_NVCC;
        while (key < SETTING_COUNT && !str_equal(keys[key].name, name))
            key++;
        if (key == SETTING_COUNT) {
            *error = str_format("%s: `%s` is not a setting; `nvcc-safe help` lists them",
                                ini_place_name(entry->place), entry->name);
            return false;
        }
        const struct setting_source source = {without_comments(entry->value),
                                              ini_place_name(entry->place)};
        if (!apply(settings, key, source, path_parent(path), error))
            return false;
    }
    return true;
}

static bool load_file(struct settings *settings, const char *path, const char **error)
{
    struct text content = {0};
    if (!path || file_info(path).kind != FILE_REGULAR)
        return true;
    if (file_read(path, 1 << 20, &content))
        return settings_parse(settings, path, &content, error);
    words_add(&settings->warnings, str_format("%s is ignored: %s", path, file_error()));
    return true;
}

/* On Windows any user may put a file in that folder. */
static const char *find_system_file(struct settings *settings)
{
    const char *path = path_join(system_folder(FOLDER_SYSTEM_CONFIG), "nvcc-safe.conf");
    if (!platform.windows || !file_exists(path) || file_info(path).trusted)
        return path;
    words_add(&settings->warnings,
              str_format("%s is ignored, since another user owns it or can write it", path));
    return NULL;
}

static const char *find_project_file(struct settings *settings)
{
    for (const char *folder = system_cwd();; folder = path_parent(folder)) {
        const char *path = path_join(folder, ".nvcc-safe.conf");
        const struct file_info info = file_info(path);
        if (info.kind == FILE_REGULAR && sharing_trusts(path))
            return path;
        if (info.kind == FILE_REGULAR)
            words_add(&settings->warnings,
                      str_format("%s is ignored, since another user owns it or can write it; `%s` "
                                 "fixes the permissions",
                                 path,
                                 platform.windows ? "icacls FILE /remove Everyone" : "chmod go-w"));
        if (str_equal(folder, path_parent(folder)))
            return NULL;
    }
}

static bool load_variables(struct settings *settings, const char **error)
{
    for (enum setting_key key = SETTING_NVCC; key < SETTING_COUNT; key++) {
        const struct setting_source source = {system_env(keys[key].variable), keys[key].variable};
        if (source.value && !apply(settings, key, source, system_cwd(), error))
            return false;
    }
    return true;
}

bool settings_load(struct settings *settings, const char **error)
{
    *settings = settings_defaults();
    const char *user = system_folder(FOLDER_USER_CONFIG);
    const bool loaded =
        load_file(settings, find_system_file(settings), error) &&
        load_file(settings, user ? path_join(user, "nvcc-safe/nvcc-safe.conf") : NULL, error) &&
        load_file(settings, find_project_file(settings), error);
    /* NVCC_SAFE_DISABLE must always work, even if another setting is invalid. */
    const bool variables_loaded = load_variables(settings, error);
    const char *disable = system_env(keys[SETTING_DISABLE].variable);
    if (disable && str_among(str_lower(disable), words_for_on))
        return settings->disable = true;
    return loaded && variables_loaded;
}

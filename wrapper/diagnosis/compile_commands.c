#include "wrapper/diagnosis/compile_commands.h"

#include "wrapper/base/file.h"
#include "wrapper/base/json.h"
#include "wrapper/base/map.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/config/install.h"
#include "wrapper/diagnosis/clang_command.h"
#include "wrapper/diagnosis/latest_calls.h"
#include "wrapper/toolchain/real_nvcc.h"

#include <string.h>

struct database {
    struct cache *cache;
    struct map compilers;
    struct LIST(const struct toolkit *) toolkits;
    struct map files;
    struct words entries;
};

/* The folder of the call that is being read, where its options files are. */
static const char *call_folder;

static const char *read_options_file(const char *path, size_t limit, enum group_kind kind)
{
    (void)kind;
    struct text content = {0};
    path = path_join(call_folder, path);
    return file_info(path).kind == FILE_REGULAR && file_read(path, limit, &content)
               ? text_string(&content)
               : NULL;
}

static bool exists_for_call(const char *path)
{
    return file_exists(path_join(call_folder, path));
}

static bool is_host_compiler(const char *path)
{
    const char *name = path_program(path);
    return !strstr(name, "nvcc") &&
           (strstr(name, "cc") || strstr(name, "++") || strstr(name, "clang"));
}

/* A record may have been imported, so nothing that it names is run unless it is a toolkit's nvcc.
 */
static const struct toolkit *toolkit_of(struct database *database, const struct record *call)
{
    const char *path = path_join(call->cwd, call->argv.at[0]);
    const size_t number = map_number(&database->compilers, 0, path);
    if (number < database->toolkits.count)
        return database->toolkits.at[number];
    const bool is_nvcc = str_equal(path_program(path), "nvcc") &&
                         file_exists(path_join(path_parent(path), "nvcc.profile"));
    struct compiler compiler;
    const char *error = NULL;
    struct toolkit *toolkit = mem_alloc(sizeof *toolkit);
    if (compiler_find(&compiler, &(struct compiler_search){.named = is_nvcc ? path : NULL}, &error))
        *toolkit = compiler_toolkit(&compiler, database->cache);
    LIST_PUSH(&database->toolkits, toolkit);
    return toolkit;
}

static void add_entry(struct database *database, const struct clang_setting *setting,
                      const char *source)
{
    const char *path = file_resolve(path_join(setting->call->cwd, source));
    if (!path || input_kind_of(source) == INPUT_PTX || strstr(source, "/share/nvcc-safe/packs/") ||
        map_number(&database->files, 0, path) < database->entries.count)
        return;
    const struct words arguments = clang_command(setting, source);
    struct text json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "directory", setting->call->cwd);
    json_string(&json, "file", source);
    json_words(&json, "arguments", &arguments);
    json_end_object(&json);
    words_add(&database->entries, text_string(&json));
}

static void add_call(struct database *database, const struct record *call)
{
    static const struct options no_options;
    const struct toolkit *toolkit =
        is_host_compiler(call->argv.at[0]) ? NULL : toolkit_of(database, call);
    const struct command_source source = {toolkit ? &toolkit->options : &no_options,
                                          toolkit ? system_env("NVCC_PREPEND_FLAGS") : NULL,
                                          toolkit ? system_env("NVCC_APPEND_FLAGS") : NULL,
                                          read_options_file, exists_for_call};
    const struct words words =
        words_from(call->final_argv.count ? &call->final_argv : &call->argv, 1);
    struct command command;
    const char *error = NULL;
    call_folder = call->cwd;
    if (!command_parse(&command, &words, &source, &error))
        return;
    const char *ccbin = system_env("NVCC_CCBIN");
    const struct unit unit = unit_describe(
        &command, &(struct unit_surroundings){call->cwd, ccbin ? ccbin : platform.host_compiler});
    const struct clang_setting setting = {call, &command, &unit, toolkit, install_data("editor")};
    /* A call that only preprocesses has not met the errors that ask for repairs. */
    if (unit.mode > MODE_PREPROCESS)
        WORDS_EACH (each, &unit.sources)
            add_entry(database, &setting, *each);
}

const char *compile_commands_of_log(struct cache *cache, const struct log_filter *filter)
{
    struct latest_calls calls = {0};
    if (!latest_calls_read(&calls, cache, filter))
        return NULL;
    struct database database = {.cache = cache};
    LIST_EACH (const struct latest_call, latest, &calls) {
        const struct record call = log_fetch(cache, latest->id);
        if (call.argv.count && file_info(call.cwd).kind == FILE_FOLDER)
            add_call(&database, &call);
    }
    return str_format("[\n%s\n]", words_join(&database.entries, ",\n"));
}

#include "wrapper/survey/build_results.h"

#include "wrapper/base/file.h"
#include "wrapper/base/map.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

enum { MOST_REMEMBERED = 1000, LIST_LIMIT = 1 << 28 };

static const char *const kind_names[] = {[RESULT_OBJECT] = "object", [RESULT_PRODUCT] = "product"};

static const char *line_for(const char *key, const char *value)
{
    return str_format("%s\t%s\n", key, str_escape(value));
}

void results_note(enum result_kind kind, const char *path)
{
    const char *list = system_env(RESULTS_VARIABLE);
    if (list && file_exists(list))
        (void)file_append(list, line_for(kind_names[kind], path_join(system_cwd(), path)));
}

static struct folder_history parse(const char *text)
{
    struct folder_history history = {0};
    struct map seen = {0};
    const struct words lines = words_split(text, "\n");
    WORDS_EACH (line, &lines) {
        const struct words fields = words_split(*line, "\t");
        const size_t known = seen.count;
        if (fields.count != 2 || map_number(&seen, 0, *line) < known)
            continue;
        const char *value = str_unescape(fields.at[1]);
        if (str_equal(fields.at[0], "nvcc"))
            history.chosen_nvcc = value;
        else if (str_equal(fields.at[0], "version"))
            (void)version_parse(value, &history.version);
        else if (file_info(value).kind == FILE_REGULAR)
            words_add(str_equal(fields.at[0], kind_names[RESULT_OBJECT])
                          ? &history.results.objects
                          : &history.results.products,
                      value);
    }
    return history;
}

struct build_results results_read(const char *path)
{
    struct text content = {0};
    if (path)
        (void)file_read(path, LIST_LIMIT, &content);
    return parse(text_string(&content)).results;
}

const char *build_folder_of(const struct words *command)
{
    const char *tool = path_program(command->at[0]);
    const bool is_cmake = str_starts(tool, "cmake");
    const char *option = is_cmake ? "-B" : "-C";
    const char *folder = system_cwd();
    for (size_t i = 1;
         (is_cmake || str_among(tool, "make gmake ninja meson")) && i < command->count; i++) {
        const char *glued =
            str_equal(command->at[i], "--build") ? "" : str_after(command->at[i], option);
        if (glued && (*glued || i + 1 < command->count))
            folder = path_join(system_cwd(), *glued ? glued : command->at[i + 1]);
    }
    const char *resolved = file_resolve(folder);
    return resolved ? resolved : folder;
}

static const char *key_of(const char *folder)
{
    return str_format("results %s", folder);
}

struct folder_history history_recall(struct cache *cache, const char *folder)
{
    const char *remembered = cache_recall(cache, key_of(folder));
    const struct folder_history history = parse(remembered ? remembered : "");
    return history.results.objects.count || history.results.products.count
               ? history
               : (struct folder_history){0};
}

static void add_lines(struct text *text, enum result_kind kind, const struct words *paths)
{
    for (size_t i = 0; i < paths->count && i < MOST_REMEMBERED; i++)
        text_add(text, line_for(kind_names[kind], paths->at[i]));
}

void history_keep(struct cache *cache, const char *folder, const struct folder_history *history)
{
    struct text text = {0};
    if (history->chosen_nvcc)
        text_add(&text, line_for("nvcc", history->chosen_nvcc));
    text_add(&text, line_for("version", version_name(history->version)));
    add_lines(&text, RESULT_OBJECT, &history->results.objects);
    add_lines(&text, RESULT_PRODUCT, &history->results.products);
    cache_remember(cache, key_of(folder), text_string(&text));
}

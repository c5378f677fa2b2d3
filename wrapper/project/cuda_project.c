#include "wrapper/project/cuda_project.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/project/target_spellings.h"

#include <string.h>

enum { FOLDER_LIMIT = 500, GAP_LIMIT = 3, BUILD_FILE_LIMIT = 1 << 20 };

static bool has_build_file(const char *folder)
{
    const struct words names = words_split(MAIN_BUILD_FILES, " ");
    WORDS_EACH (name, &names)
        if (file_exists(path_join(folder, *name)))
            return true;
    return false;
}

static const char *top_above(const char *path)
{
    const char *top = NULL;
    for (int gap = 0; gap < GAP_LIMIT && !str_equal(path, path_parent(path));) {
        path = path_parent(path);
        gap++;
        if (has_build_file(path)) {
            top = path;
            gap = 0;
        }
        if (file_exists(path_join(path, ".git")))
            break;
    }
    return top;
}

/* Whether `accepts` takes some file of the source's project. */
static bool search(const char *source, bool (*accepts)(const char *path, void *context),
                   void *context)
{
    const char *resolved = file_resolve(source);
    const char *top = resolved ? top_above(resolved) : NULL;
    if (!top)
        return false;
    struct words folders = WORDS(top);
    for (size_t i = 0; i < folders.count; i++) {
        const struct words names = file_list(folders.at[i]);
        WORDS_EACH (name, &names) {
            const char *path = path_join(folders.at[i], *name);
            if (accepts(path, context))
                return true;
            /* Most names with a dot are files, and asking about each would be the main cost.
             * CMakeFiles holds what CMake chose, such as its default target. */
            if (strchr(*name, '.') || str_equal(*name, "CMakeFiles") ||
                folders.count == FOLDER_LIMIT)
                continue;
            const struct file_info info = file_info(path);
            if (info.kind == FILE_FOLDER && !info.is_link)
                words_add(&folders, path);
        }
    }
    return false;
}

static bool is_cuda_source(const char *path, void *unused)
{
    (void)unused;
    return str_ends(path, ".cu");
}

bool cuda_project_holds(const char *source)
{
    return search(source, is_cuda_source, NULL);
}

static bool speaks_of_cuda(const char *path)
{
    const struct mem_mark mark = mem_mark();
    struct text content = {0};
    const bool readable =
        file_info(path).kind == FILE_REGULAR && file_read(path, BUILD_FILE_LIMIT, &content);
    const char *lower = readable ? str_lower(text_string(&content)) : "";
    const bool speaks = strstr(lower, "cuda") || strstr(lower, "nvcc");
    mem_release(mark);
    return speaks;
}

bool cuda_project_is_declared(const char *source)
{
    const char *folder = file_resolve(source);
    const char *top = folder ? top_above(folder) : NULL;
    const struct words names = words_split(MAIN_BUILD_FILES, " ");
    while (top && !str_equal(folder, top)) {
        folder = path_parent(folder);
        WORDS_EACH (name, &names)
            if (speaks_of_cuda(path_join(folder, *name)))
                return true;
    }
    return false;
}

static bool mentions(struct build_file file, const char *word)
{
    for (const char *at = file.text; (at = strstr(at, word)); at = line_after(at))
        if (!build_is_comment(file.text, at))
            return true;
    return false;
}

/* It takes `SMS = 30 35`, and leaves `ARCH = 32`, which may be the host's. */
static bool is_surely_target(const struct spelling *target)
{
    return target->form != FORM_NUMBER ||
           str_among(str_format("%d", target->number), "20 21 30 35 37 50 52 60 61");
}

static void add_toolkit_folders(struct project_signs *signs, struct build_file file)
{
    static const char cue[] = "/cuda-";
    for (const char *at = file.text; (at = strstr(at, cue)); at++) {
        const char *number = at + strlen(cue);
        const size_t digits = strspn(number, "0123456789");
        int64_t major = 0;
        if (digits <= 2 && number[digits] == '.' && !build_is_comment(file.text, at) &&
            str_to_number(str_slice(number, digits), &major) && major > signs->newest_toolkit)
            signs->newest_toolkit = (int)major;
    }
}

void project_signs_add(struct project_signs *signs, struct build_file file, bool is_above_unit)
{
    struct spellings tested = {0};
    const struct spellings named = target_spellings_in(file, &tested);
    LIST_EACH (const struct spelling, target, &named) {
        if (is_surely_target(target) &&
            (!signs->oldest_target || target->number < signs->oldest_target))
            signs->oldest_target = target->number;
        LIST_PUSH(&tested, *target);
    }
    LIST_EACH (const struct spelling, target, &tested)
        if (target->number > signs->newest_target)
            signs->newest_target = target->number;
    add_toolkit_folders(signs, file);
    signs->has_recent_options |= mentions(file, "CUDA_ARCHITECTURES") ||
                                 mentions(file, "-arch=native") || mentions(file, "-arch=all");
    const struct words standards =
        WORDS("std=c++2", "std=gnu++2", "CXX_STANDARD 2", "CUDA_STANDARD 2", "cxx_std_2");
    WORDS_EACH (standard, &standards)
        signs->names_cxx20 |= is_above_unit && mentions(file, *standard);
}

struct reading {
    const char *unit;
    struct project_signs signs;
};

/* A library that the project carries has an age of its own. */
static bool is_of_other_library(const char *path, const char *unit)
{
    size_t shared = 0;
    for (size_t i = 0; path[i] && path[i] == unit[i]; i++)
        if (path[i] == '/')
            shared = i;
    const struct words folders = words_split(str_lower(path + shared), "/");
    WORDS_EACH (folder, &folders)
        if (str_among(*folder, "third_party third-party thirdparty 3rdparty 3rd_party external "
                               "externals extern ext vendor deps _deps submodules contrib"))
            return true;
    return false;
}

static bool read_build_file(const char *path, void *context)
{
    struct reading *reading = context;
    const struct mem_mark mark = mem_mark();
    const enum build_kind kind = build_kind_of(path);
    struct text content = {0};
    if (kind != BUILD_NONE && !is_of_other_library(path, reading->unit) &&
        file_info(path).kind == FILE_REGULAR && file_read(path, BUILD_FILE_LIMIT, &content))
        project_signs_add(&reading->signs, (struct build_file){kind, text_string(&content)},
                          str_starts(reading->unit, path_join(path_parent(path), "")));
    mem_release(mark);
    return false;
}

struct project_signs cuda_project_signs(const char *source)
{
    struct reading reading = {.unit = file_resolve(source)};
    if (reading.unit)
        (void)search(reading.unit, read_build_file, &reading);
    return reading.signs;
}

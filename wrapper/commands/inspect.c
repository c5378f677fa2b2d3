#include "wrapper/base/display.h"
#include "wrapper/base/file.h"
#include "wrapper/base/json.h"
#include "wrapper/base/path.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/binary/package.h"
#include "wrapper/commands/commands.h"
#include "wrapper/diagnosis/library_problems.h"
#include "wrapper/survey/local_gpus.h"

#include <inttypes.h>

static const char not_a_binary[] =
    "it is not a 64-bit program, library, object, archive, cubin or fat binary, nor a package";

struct search {
    struct inspector inspector;
    struct cache *cache;
    bool json;
    struct progress progress;
    int64_t looked_at;
    int64_t with_code;
    int64_t failing;
    int64_t unreadable;
    bool saw_folder;
    struct words roots; /* the folders that were named, resolved, each with a slash at its end */
};

static void keep(const struct fat_binary *found, void *context)
{
    LIST_PUSH((struct inventory *)context, *found);
}

static void refuse(struct search *search, const char *path, const char *cause)
{
    search->unreadable++;
    progress_clear(&search->progress);
    say_error("%s: %s", path, cause);
    if (!search->json)
        return;
    struct text json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "file", path);
    json_string(&json, "error", cause);
    json_end_object(&json);
    print_json(json.data);
}

/* A file on disk, or one in a package. */
struct specimen {
    struct search *search;
    const char *label;
    const char *path; /* NULL in a package */
    FILE *stream;
    uint64_t size;
    bool named; /* so it is always answered for, and not only if it has device code */
    int depth;  /* of packages in packages */
};

static void inspect_binary(const struct specimen *file)
{
    struct search *search = file->search;
    struct inventory inventory = {0};
    const struct binary_visitor visitor = {keep, &inventory, .wants_sources = true,
                                           .searches_foreign = true, .name = file->label};
    const char *error = NULL;
    const enum binary_result result =
        binary_scan_stream(file->stream, file->size, file->path, &visitor, &error);
    if (result == BINARY_DAMAGED) {
        refuse(search, file->label, error);
    } else if (result == BINARY_FOREIGN && file->named) {
        refuse(search, file->label, not_a_binary);
    } else if (file->named || inventory.count) {
        progress_clear(&search->progress);
        search->with_code += inventory.count > 0;
        const struct library_problems problems =
            file->named && file->path
                ? library_problems_of(file->path, &search->inspector, &(struct library_index){0},
                                      search->cache)
                : (struct library_problems){0};
        search->failing +=
            !inspection_print(&search->inspector, file->label, &inventory, &problems, search->json);
    }
}

static void inspect_specimen(const struct specimen *file);

static void inspect_member(const struct package_member *member, void *context)
{
    const struct specimen *package = context;
    const char *label = str_format("%s:%s", package->label, member->name);
    if (member->has_unread_code)
        refuse(package->search, label, BINARY_UNREAD_CODE);
    inspect_specimen(&(struct specimen){.search = package->search,
                                        .label = label,
                                        .stream = member->stream,
                                        .size = member->size,
                                        .depth = package->depth + 1});
}

/* Each file in it is judged by itself, as the driver will load it. */
static void inspect_package(struct specimen package)
{
    enum { MOST_NESTED = 6 };
    struct search *search = package.search;
    const int64_t with_code = search->with_code;
    const int64_t unreadable = search->unreadable;
    const char *error =
        package.depth == MOST_NESTED
            ? "packages are nested too deep"
            : package_each(package.stream, package.size, package.label, inspect_member, &package);
    search->saw_folder = true;
    if (error) {
        refuse(search, package.label, error);
    } else if (package.named && search->with_code == with_code &&
               search->unreadable == unreadable) {
        progress_clear(&search->progress);
        (void)inspection_print(&search->inspector, package.label, &(struct inventory){0},
                               &(struct library_problems){0}, search->json);
    }
}

static void inspect_specimen(const struct specimen *file)
{
    struct search *search = file->search;
    if (file->stream && package_is(file->stream, file->label)) {
        inspect_package(*file);
        return;
    }
    search->looked_at++;
    progress_show(&search->progress, "%" PRId64 " files: %s", search->looked_at,
                  path_name(file->label));
    if (file->stream)
        inspect_binary(file);
}

static void inspect_file(struct search *search, const char *path, bool named)
{
    const struct file_info info = file_info(path);
    FILE *stream = info.kind == FILE_OTHER ? NULL : file_open(path, "rb");
    if (!stream) {
        search->looked_at++;
        refuse(search, path, info.kind == FILE_OTHER ? not_a_binary : file_error());
        return;
    }
    inspect_specimen(&(struct specimen){search, path, path, stream, info.size, .named = named});
    (void)fclose(stream);
}

static bool is_searched(const struct search *search, const char *resolved)
{
    WORDS_EACH (root, &search->roots)
        if (str_starts(path_join(resolved, ""), *root))
            return true;
    return false;
}

/* An empty list is also what a folder gives that may not be read. */
static bool can_be_listed(const char *folder)
{
    if (!file_exists(path_join(folder, ".")))
        return false;
    FILE *stream = platform.windows ? NULL : file_open(folder, "rb");
    if (stream)
        (void)fclose(stream);
    return stream || platform.windows;
}

static void inspect_entry(struct search *search, const char *path, const char *root);

static void inspect_folder(struct search *search, const char *folder, const char *root)
{
    const struct words names = file_list(folder);
    if (!names.count && !can_be_listed(folder))
        refuse(search, folder, file_error());
    WORDS_EACH (name, &names) {
        const struct mem_mark mark = mem_mark();
        inspect_entry(search, path_join(folder, *name), root);
        mem_release(mark);
    }
}

/* Links to folders are not followed, and one to a file only if that is not searched anyway. */
static void inspect_entry(struct search *search, const char *path, const char *root)
{
    const struct file_info info = file_info(path);
    const char *target = info.is_link ? file_resolve(path) : NULL;
    if (target && (is_searched(search, target) || str_starts(root, path_join(target, ""))))
        return;
    if (info.kind == FILE_FOLDER && !info.is_link)
        inspect_folder(search, path, root);
    else if (info.kind == FILE_FOLDER)
        refuse(search, path,
               "it is a link to a folder elsewhere, and was not searched; name it too");
    else if (info.kind == FILE_REGULAR || (info.kind == FILE_MISSING && !info.is_link))
        inspect_file(search, path, false);
}

static const char *root_of(const char *operand)
{
    const char *resolved = file_info(operand).kind == FILE_FOLDER ? file_resolve(operand) : NULL;
    return resolved ? path_join(resolved, "") : NULL;
}

static struct gpus table_majors(const struct arch_table *table)
{
    struct gpus majors = {0};
    LIST_EACH (const struct arch_row, row, table)
        if (!row->tegra && !row->last.major &&
            (!majors.count || majors.at[majors.count - 1] / 10 != row->number / 10))
            gpus_add(&majors, row->number);
    return majors;
}

static bool choose_machines(const struct request *request, struct context *context,
                            struct inspector *inspector)
{
    const char *targets = request_value(request, "--targets");
    const char *driver = request_value(request, "--driver");
    const char *error = NULL;
    struct text setting = {0};
    if (targets)
        text_format(&setting, "targets = %s", one_line(targets));
    if (targets && !settings_parse(&context->settings, "--targets", &setting, &error)) {
        say_error("%s", error);
        return false;
    }
    const struct wanted_setting *wanted = &context->settings.targets;
    const struct gpu_survey survey = wanted->local || !driver
                                         ? local_gpus(context_open_cache(context, CACHE_FOR_BUILD))
                                         : (struct gpu_survey){0};
    *inspector = (struct inspector){.table = &context->table,
                                    .drivers = installed_drivers(),
                                    .gpus = wanted->all_major ? table_majors(&context->table)
                                                              : (struct gpus){0},
                                    .driver = survey.driver_cuda,
                                    .for_other_machine = driver};
    LIST_EACH (const int, gpu, &wanted->listed)
        gpus_add(&inspector->gpus, *gpu);
    for (size_t i = 0; wanted->local && i < survey.gpus.count; i++)
        gpus_add(&inspector->gpus, survey.gpus.at[i].arch);
    for (size_t i = 0; !driver && i < survey.gpus.count; i++)
        gpus_add(&inspector->present, survey.gpus.at[i].arch);
    if (!driver || driver_parse(&inspector->drivers, driver, &inspector->driver))
        return true;
    say_error("--driver takes a driver version, such as 550.54, or its CUDA version, such as 12.4, "
              "not `%s`",
              driver);
    return false;
}

static void print_summary(const struct search *search)
{
    const struct inspector *inspector = &search->inspector;
    if (search->saw_folder)
        print("\nOf %s, %" PRId64 " with device code%s.\n", counted(search->looked_at, "file"),
              search->with_code,
              inspector->gpus.count ? str_format("; %" PRId64 " will not run", search->failing)
                                    : "");
    if (search->with_code && !inspector->gpus.count)
        print("\nNo GPU was found or named. Name yours to get a verdict: --targets 86,90\n");
    else if (search->with_code && inspector->driver.major)
        print("\nJudged for a driver that supports CUDA %s.\n", version_name(inspector->driver));
}

static enum exit_status run(const struct request *request)
{
    struct context context;
    struct search search = {.json = request->json};
    if (!subcommand_context(&context) || !choose_machines(request, &context, &search.inspector))
        return EXIT_UNUSABLE;
    search.cache = context_open_cache(&context, CACHE_FOR_BUILD);
    WORDS_EACH (path, &request->operands)
        if (root_of(*path))
            words_add(&search.roots, root_of(*path));
    WORDS_EACH (path, &request->operands) {
        const struct mem_mark mark = mem_mark();
        const char *root = root_of(*path);
        search.saw_folder = search.saw_folder || root;
        if (root)
            inspect_folder(&search, *path, root);
        else
            inspect_file(&search, *path, true);
        mem_release(mark);
    }
    progress_clear(&search.progress);
    if (!search.json)
        print_summary(&search);
    return search.unreadable ? EXIT_UNUSABLE : search.failing ? EXIT_NEGATIVE : EXIT_FINE;
}

const struct subcommand inspect_command = {
    .name = "inspect",
    .synopsis = "[--json] [--targets LIST] [--driver VERSION] FILE...",
    .summary = "Show whether binaries will run on the wanted GPUs, and how to fix them",
    .details = "  --targets LIST     the GPUs to check for (default: the `targets` setting)\n"
               "  --driver VERSION   such as 550.54, or its CUDA version, 12.4 (default: this "
               "machine's)\n\n"
               "Folders, wheels and other packages are searched, and a named file's shared "
               "libraries are followed.\n"
               "No toolkit is needed. The exit status is 0 if everything runs,\n"
               "1 if something will not, and 2 if something cannot be read.\n",
    .switches = "--json",
    .options = "--targets --driver",
    .least_operands = 1,
    .most_operands = ANY_NUMBER,
    .run = run,
};

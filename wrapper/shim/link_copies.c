#include "wrapper/shim/link_copies.h"

#include "wrapper/base/file.h"
#include "wrapper/base/helper.h"
#include "wrapper/base/map.h"
#include "wrapper/base/path.h"
#include "wrapper/syntax/mangled_names.h"

#include <string.h>

struct object {
    size_t word;
    const char *path;
    /* The instances that it has a private stub of. */
    struct words instances;
};

static const char *find_archive(const struct words *link, const char *name)
{
    for (size_t i = 0; i < link->count; i++) {
        const char *folder = str_after(link->at[i], "-L");
        if (!folder)
            continue;
        if (!*folder && i + 1 < link->count)
            folder = link->at[i + 1];
        if (file_exists(path_join(folder, str_format("lib%s.so", name))))
            return NULL;
        const char *archive = path_join(folder, str_format("lib%s.a", name));
        if (file_exists(archive))
            return archive;
    }
    return NULL;
}

static const char *file_named_by(const struct words *link, size_t index)
{
    const char *word = link->at[index];
    if (str_starts(word, "-l"))
        return find_archive(link, word + 2);
    const bool is_output = index > 0 && str_equal(link->at[index - 1], "-o");
    return !is_output && str_among(path_extension(word), ".o .a") && file_exists(word) ? word
                                                                                       : NULL;
}

static void read_symbols(struct object *object, struct words *undefined)
{
    struct output output = {0};
    (void)helper_run(&(struct process){.argv = WORDS("nm", "-P", "--", object->path)}, &output);
    struct words private = {0};
    struct output_reader reader = {.output = &output};
    for (const char *line; (line = output_next_line(&reader));) {
        const char *kind = strchr(line, ' ');
        if (kind && name_is_mangled(line) && (kind[1] == 'U' || kind[1] == 't'))
            words_add(kind[1] == 'U' ? undefined : &private,
                      str_slice(line, (size_t)(kind - line)));
    }
    output_discard(&output);
    WORDS_EACH (symbol, &private) {
        const char *instance = mangled_kernel_of_stub(*symbol);
        if (instance && words_contain(&private, instance))
            words_add(&object->instances, instance);
    }
}

static bool run_objcopy(const char *option, const struct words *symbols, const char *from,
                        const char *to)
{
    struct words argv = WORDS("objcopy");
    WORDS_EACH (symbol, symbols)
        words_add(&argv, str_format("%s=%s", option, *symbol));
    words_add(&argv, from);
    words_add(&argv, to);
    struct output output = {0};
    const struct process_end end = helper_run(&(struct process){.argv = argv}, &output);
    return process_succeeded(&end);
}

struct words stubs_publish(const struct words *link, const char *scratch)
{
    struct LIST(struct object) objects = {0};
    struct words undefined = {0};
    for (size_t i = 0; i < link->count; i++) {
        struct object object = {.word = i, .path = file_named_by(link, i)};
        if (object.path) {
            read_symbols(&object, &undefined);
            LIST_PUSH(&objects, object);
        }
    }

    struct words repaired = words_from(link, 0);
    LIST_EACH (const struct object, object, &objects) {
        struct words needed = {0};
        WORDS_EACH (instance, &object->instances)
            if (words_contain(&undefined, *instance))
                words_add(&needed, *instance);
        /* Weak, as several units may have made the same instance, and any of them will do. */
        const char *copy =
            path_join(scratch, str_format("%zu-%s", object->word, path_name(object->path)));
        if (needed.count && run_objcopy("--globalize-symbol", &needed, object->path, copy) &&
            run_objcopy("--weaken-symbol", &needed, copy, copy))
            repaired.at[object->word] = copy;
    }
    return repaired;
}

/* A symbol that the link's inputs define. */
struct global {
    const char *size;
    size_t first_word;
    bool is_common; /* as far as objects show: `= 0` looks the same */
};

struct globals {
    struct map numbers;
    struct LIST(struct global) list;
};

enum column { COLUMN_NAME, COLUMN_CLASS = 2, COLUMN_TYPE, COLUMN_SIZE };

/* Returns the variables that an earlier input has too. nm gives a member's source files first. */
static struct words read_globals(struct globals *all, size_t word, const char *path)
{
    struct output output = {0};
    (void)helper_run(&(struct process){.argv = WORDS("nm", "-f", "sysv", "-a", "-p", "--", path)},
                     &output);
    struct output_reader reader = {.output = &output};
    struct words repeated = {0};
    bool has_c = false;
    bool has_other = false;
    for (const char *line; (line = output_next_line(&reader));) {
        const struct words fields = words_split(line, "|");
        if (fields.count <= COLUMN_SIZE) {
            has_c = has_other = false;
            continue;
        }
        const char *name = str_trim(fields.at[COLUMN_NAME]);
        const char *class = str_trim(fields.at[COLUMN_CLASS]);
        const char *type = str_trim(fields.at[COLUMN_TYPE]);
        if (str_equal(type, "FILE") && *name)
            *(str_ends(name, ".c") ? &has_c : &has_other) = true;
        if (!str_among(class, "A B C D G R S T V W"))
            continue;
        /* The first stays as it is, so that a definition in an input that was not read still
         * collides with it. An archive's member may not be linked at all. */
        const size_t number = map_number(&all->numbers, 0, name);
        if (number == all->list.count)
            LIST_PUSH(&all->list,
                      (struct global){fields.at[COLUMN_SIZE], word, str_ends(path, ".o")});
        struct global *global = &all->list.at[number];
        global->is_common &= has_c && !has_other && str_equal(class, "B") &&
                             str_equal(type, "OBJECT") && !name_is_mangled(name) &&
                             str_equal(global->size, fields.at[COLUMN_SIZE]);
        if (global->is_common && global->first_word != word)
            words_add(&repeated, name);
    }
    output_discard(&output);
    return repeated;
}

struct words commons_merge(const struct words *link, const char *scratch)
{
    struct globals all = {0};
    struct LIST(struct words) repeated = {0};
    for (size_t i = 0; i < link->count; i++) {
        const char *path = file_named_by(link, i);
        const struct words names = path ? read_globals(&all, i, path) : (struct words){0};
        LIST_PUSH(&repeated, names);
    }
    struct words repaired = words_from(link, 0);
    for (size_t i = 0; all.list.at && i < repeated.count; i++) {
        struct words common = {0};
        WORDS_EACH (name, &repeated.at[i])
            if (all.list.at[map_number(&all.numbers, 0, *name)].is_common)
                words_add(&common, *name);
        if (!common.count)
            continue;
        const char *path = file_named_by(link, i);
        const char *copy = path_join(scratch, str_format("common-%zu-%s", i, path_name(path)));
        if (run_objcopy("--weaken-symbol", &common, path, copy))
            repaired.at[i] = copy;
    }
    return repaired;
}

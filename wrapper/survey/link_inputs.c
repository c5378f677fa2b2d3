#include "wrapper/survey/link_inputs.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/binary/binary.h"
#include "wrapper/binary/scheduling.h"

#include <string.h>

struct reading {
    struct link_units units;
    const char *path;
};

static void note_unit(const struct fat_binary *found, void *context)
{
    struct reading *reading = context;
    /* A loose fat binary does not say whether it is relocatable, but a link takes no other kind. */
    const char *extension = path_extension(reading->path);
    if (!(found->relocatable || str_equal(extension, ".fatbin")) || !found->images.count)
        return;
    struct link_unit unit = {
        .name = found->member ? str_format("%s(%s)", reading->path, found->member) : reading->path};
    LIST_EACH (const struct image, image, &found->images)
        LIST_PUSH(&unit.codes, image->code);
    LIST_PUSH(&reading->units, unit);
}

static const char *find_archive(const char *library, const struct words *folders)
{
    WORDS_EACH (folder, folders) {
        const char *path = path_join(*folder, str_format("lib%s.a", library));
        if (file_exists(path))
            return path;
    }
    return NULL;
}

static bool is_device_runtime(const char *path)
{
    return str_among(path_stem(path), "libcudadevrt cudadevrt");
}

static struct words paths_of(const struct command *command, const struct unit *unit)
{
    struct words paths = words_from(&unit->binaries, 0);
    const struct words folders = command_list(command, "-L");
    const struct words libraries = command_list(command, "-l");
    WORDS_EACH (library, &libraries) {
        const char *path = find_archive(*library, &folders);
        if (path)
            words_add(&paths, path);
    }
    return paths;
}

const char *link_inputs_find_old(const struct command *command, const struct unit *unit)
{
    const struct words paths = paths_of(command, unit);
    WORDS_EACH (path, &paths)
        if (!is_device_runtime(*path) && !str_ends(*path, "_static.a") &&
            scheduling_is_pascals(*path))
            return *path;
    return NULL;
}

static void note_major(const struct fat_binary *found, void *major)
{
    if (found->cuda_major > *(int *)major)
        *(int *)major = found->cuda_major;
}

int link_inputs_cuda_major(const struct command *command, const struct unit *unit)
{
    const struct words paths = paths_of(command, unit);
    int major = 0;
    const struct binary_visitor visitor = {.visit = note_major, .context = &major};
    const char *error = NULL;
    WORDS_EACH (path, &paths)
        if (!is_device_runtime(*path) && !str_ends(*path, "_static.a") && !strstr(*path, ".so"))
            (void)binary_scan(*path, &visitor, &error);
    return major;
}

struct link_units link_inputs_read(const struct command *command, const struct unit *unit)
{
    const struct words paths = paths_of(command, unit);
    struct reading reading = {0};
    const struct binary_visitor visitor = {.visit = note_unit, .context = &reading};
    WORDS_EACH (path, &paths) {
        /* The toolkit's device runtime suits every target. A damaged file is nvlink's to report. */
        const char *error = NULL;
        reading.path = *path;
        if (!is_device_runtime(*path))
            (void)binary_scan(*path, &visitor, &error);
    }
    return reading.units;
}

#include "cache/bundles.h"

#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <inttypes.h>
#include <stdlib.h>

/* One line for each time that the crash was seen. */
static const char *sightings_file(const char *bundle)
{
    return path_join(bundle, "seen.txt");
}

const char *bundle_path(const char *cache_folder, const char *name)
{
    return path_join(path_join(cache_folder, "bundles"), name);
}

bool bundle_count_sighting(const char *path)
{
    return file_append(sightings_file(path),
                       str_format("%s\n", system_local_time(system_time_us() / 1000000)));
}

size_t bundle_sightings(const char *path)
{
    struct text content = {0};
    (void)file_read(sightings_file(path), 16 << 20, &content);
    return words_split(text_string(&content), "\n").count;
}

static uint64_t tree_size(const char *path)
{
    const struct file_info info = file_info(path);
    if (info.is_link || info.kind != FILE_FOLDER)
        return info.is_link ? 0 : info.size;
    uint64_t size = 0;
    const struct words names = file_list(path);
    WORDS_EACH (name, &names)
        size += tree_size(path_join(path, *name));
    return size;
}

struct stored {
    const char *path;
    int64_t seen_ns;
};

static int newest_first(const void *a, const void *b)
{
    const int64_t first = ((const struct stored *)a)->seen_ns;
    const int64_t second = ((const struct stored *)b)->seen_ns;
    return (first < second) - (first > second);
}

/* The bundle just made stays whatever its size, since a message is about to name it. */
static void trim(const char *newest, uint64_t size_limit)
{
    const char *folder = path_parent(newest);
    const struct words names = file_list(folder);
    struct LIST(struct stored) others = {0};
    WORDS_EACH (name, &names) {
        const char *path = path_join(folder, *name);
        const struct file_info seen = file_info(sightings_file(path));
        if (!str_equal(path, newest))
            LIST_PUSH(&others, (struct stored){path, seen.kind == FILE_REGULAR
                                                         ? seen.modified_ns
                                                         : file_info(path).modified_ns});
    }
    if (others.count)
        qsort(others.at, others.count, sizeof *others.at, newest_first);
    uint64_t total = tree_size(newest);
    LIST_EACH (const struct stored, other, &others)
        if ((total += tree_size(other->path)) > size_limit)
            (void)file_remove(other->path);
}

bool bundle_store(const char *path, const struct bundle_files *files, uint64_t size_limit)
{
    const char *draft = str_format("%s.draft-%" PRId64, path, system_pid());
    bool written = true;
    LIST_EACH (const struct bundle_file, file, files) {
        const char *to = path_join(draft, file->name);
        written = written && file_make_folders(path_parent(to)) &&
                  file_write(to, text_string(&file->content), file->content.size, file->use);
    }
    /* The rename fails if another process has just stored the same crash, which is fine. */
    if (!written || !file_rename(draft, path))
        (void)file_remove(draft);
    if (!bundle_count_sighting(path))
        return false;
    trim(path, size_limit);
    return true;
}

#include "wrapper/base/machine.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"

#include <stdlib.h>
#include <string.h>
#include <sys/statvfs.h>
#include <unistd.h>

static const char *read_short(const char *path)
{
    struct text content = {0};
    (void)file_read(path, 1 << 16, &content);
    return str_trim(text_string(&content));
}

/* The number after the label at the start of a line, or 0. */
static int64_t labelled_number(const char *lines, const char *label)
{
    const char *found = strstr(str_format("\n%s", lines), str_format("\n%s", label));
    return found ? strtoll(found + 1 + strlen(label), NULL, 10) : 0;
}

/* The names in one version of Linux's control groups. */
struct group_files {
    const char *root, *limit, *usage;
    const char *active, *inactive, *mapped; /* cached files, in memory.stat */
};

static const struct group_files version_1 = {"/sys/fs/cgroup/memory", "memory.limit_in_bytes",
                                             "memory.usage_in_bytes", "total_active_file ",
                                             "total_inactive_file ",  "total_mapped_file "};
static const struct group_files version_2 = {"/sys/fs/cgroup", "memory.max",     "memory.current",
                                             "active_file ",   "inactive_file ", "file_mapped "};

struct limit {
    const struct group_files *files;
    const char *folder;
    int64_t bytes;
};

struct limits LIST(struct limit);

static int64_t physical_bytes(void)
{
    const long pages = sysconf(_SC_PHYS_PAGES);
    return pages > 0 ? (int64_t)pages * sysconf(_SC_PAGESIZE) : 0;
}

/* A control group is also bound by each group above it. */
static void add_limits(struct limits *limits, const struct group_files *files, const char *group)
{
    for (;; group = path_parent(group)) {
        struct limit limit = {files, str_format("%s%s", files->root, group), 0};
        if (str_to_number(read_short(path_join(limit.folder, files->limit)), &limit.bytes) &&
            limit.bytes > 0 && limit.bytes < physical_bytes())
            LIST_PUSH(limits, limit);
        if (str_equal(group, path_parent(group)))
            return;
    }
}

static struct limits group_limits(void)
{
    struct limits limits = {0};
    const struct words lines = words_split(read_short("/proc/self/cgroup"), "\n");
    WORDS_EACH (line, &lines) {
        const char *first_version = str_after(*line + strcspn(*line, ":"), ":memory:");
        if (first_version)
            add_limits(&limits, &version_1, first_version);
        else if (str_starts(*line, "0::"))
            add_limits(&limits, &version_2, str_after(*line, "0::"));
    }
    return limits;
}

int64_t machine_memory_kb(void)
{
    int64_t bytes = physical_bytes();
    const struct limits limits = group_limits();
    LIST_EACH (const struct limit, limit, &limits)
        bytes = limit->bytes < bytes ? limit->bytes : bytes;
    return bytes / 1024;
}

/* Mapped files count as used: they are the compilers' own code, and dropping it stalls them. */
static int64_t free_bytes_under(const struct limit *limit)
{
    const struct group_files *files = limit->files;
    const char *stat = read_short(path_join(limit->folder, "memory.stat"));
    const int64_t cached = labelled_number(stat, files->active) +
                           labelled_number(stat, files->inactive) -
                           labelled_number(stat, files->mapped);
    const int64_t used = labelled_number(read_short(path_join(limit->folder, files->usage)), "");
    return limit->bytes - used + (cached > 0 ? cached : 0);
}

struct free_memory machine_free_memory(void)
{
    struct free_memory memory = {labelled_number(read_short("/proc/meminfo"), "MemAvailable:"),
                                 physical_bytes() / 1024};
    if (!memory.free_kb)
        return (struct free_memory){0};
    const struct limits limits = group_limits();
    LIST_EACH (const struct limit, limit, &limits) {
        const int64_t free_kb = free_bytes_under(limit) / 1024;
        if (free_kb < memory.free_kb)
            memory = (struct free_memory){free_kb, limit->bytes / 1024};
    }
    return memory;
}

uint64_t machine_memory_group(void)
{
    return hash_string(HASH_START, read_short("/proc/self/cgroup"));
}

int64_t machine_descendants_kb(void)
{
    enum { MOST_PROCESSES = 64 };
    struct words family = words_split(read_short("/proc/thread-self/children"), " ");
    int64_t pages = 0;
    for (size_t i = 0; i < family.count && i < MOST_PROCESSES; i++) {
        const char *pid = family.at[i];
        const char *sizes = read_short(str_format("/proc/%s/statm", pid));
        pages += strtoll(sizes + strcspn(sizes, " "), NULL, 10);
        const struct words children =
            words_split(read_short(str_format("/proc/%s/task/%s/children", pid, pid)), " ");
        words_extend(&family, &children);
    }
    return pages * (sysconf(_SC_PAGESIZE) / 1024);
}

bool machine_volume(const char *folder, struct volume *volume)
{
    struct statvfs status;
    if (statvfs(folder, &status) != 0)
        return false;
    *volume = (struct volume){.free_bytes = (uint64_t)status.f_bavail * status.f_frsize,
                              .runs_programs = !(status.f_flag & ST_NOEXEC)};
    return true;
}

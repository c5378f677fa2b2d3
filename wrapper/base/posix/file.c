#include "wrapper/base/file.h"

#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

const char *file_error(void)
{
    return str_copy(strerror(errno));
}

struct file_info file_info(const char *path)
{
    struct stat status;
    if (lstat(path, &status) != 0)
        return (struct file_info){.kind = FILE_MISSING};
    const bool is_link = S_ISLNK(status.st_mode);
    if (is_link && stat(path, &status) != 0)
        return (struct file_info){.kind = FILE_MISSING, .is_link = true};
    return (struct file_info){
        .kind = S_ISREG(status.st_mode)   ? FILE_REGULAR
                : S_ISDIR(status.st_mode) ? FILE_FOLDER
                                          : FILE_OTHER,
        .is_link = is_link,
        .trusted = (status.st_uid == geteuid() || status.st_uid == 0) &&
                   !(status.st_mode & (S_IWGRP | S_IWOTH)),
        .size = (uint64_t)status.st_size,
        .modified_ns = (int64_t)status.st_mtim.tv_sec * 1000000000 + status.st_mtim.tv_nsec,
        .device = status.st_dev,
        .inode = status.st_ino,
    };
}

bool file_exists(const char *path)
{
    return access(path, F_OK) == 0;
}

bool file_same(const char *a, const char *b)
{
    const struct file_info first = file_info(a);
    const struct file_info second = file_info(b);
    return first.kind != FILE_MISSING && second.kind != FILE_MISSING &&
           first.device == second.device && first.inode == second.inode;
}

bool file_is_program(const char *path)
{
    return access(path, X_OK) == 0 && file_info(path).kind == FILE_REGULAR;
}

bool file_is_remote(const char *path)
{
    /* NFS, SMB, CIFS, SMB2, Lustre, GPFS, Ceph, AFS, 9P, BeeGFS, PanFS, FUSE */
    static const uint32_t types[] = {0x6969,     0x517b,     0xff534d42, 0xfe534d42,
                                     0x0bd00bd0, 0x47504653, 0x00c36400, 0x5346414f,
                                     0x01021997, 0x19830326, 0xaad7aaea, 0x65735546};
    struct statfs status;
    if (statfs(path, &status) != 0)
        return false;
    for (size_t i = 0; i < COUNT_OF(types); i++)
        if ((uint32_t)status.f_type == types[i])
            return true;
    return false;
}

const char *file_stamp(const char *path)
{
    const struct file_info info = file_info(path);
    return str_format("%" PRIu64 "-%" PRId64 "-%" PRIu64, info.size, info.modified_ns, info.inode);
}

const char *file_resolve(const char *path)
{
    char buffer[PATH_MAX];
    return realpath(path, buffer) ? str_copy(buffer) : NULL;
}

const char *file_read_link(const char *path)
{
    char buffer[PATH_MAX];
    const ssize_t size = readlink(path, buffer, sizeof buffer);
    return size > 0 ? str_slice(buffer, (size_t)size) : NULL;
}

struct words file_find_programs(const char *name)
{
    if (path_has_folder(name))
        return file_is_program(name) ? WORDS(name) : (struct words){0};
    struct words found = {0};
    const char *path = system_env("PATH");
    const struct words folders = words_split(path ? path : "/usr/bin:/bin", ":");
    WORDS_EACH (folder, &folders) {
        const char *candidate = path_join(*folder, name);
        if (file_is_program(candidate))
            words_add(&found, candidate);
    }
    return found;
}

struct words file_list(const char *folder)
{
    struct words names = {0};
    DIR *stream = opendir(folder);
    if (!stream)
        return names;
    for (const struct dirent *entry; (entry = readdir(stream));)
        if (!str_equal(entry->d_name, ".") && !str_equal(entry->d_name, ".."))
            words_add(&names, str_copy(entry->d_name));
    (void)closedir(stream);
    words_sort(&names);
    return names;
}

FILE *file_open(const char *path, const char *mode)
{
    return fopen(path, str_format("%se", mode));
}

bool file_seek(FILE *stream, uint64_t offset)
{
    return offset <= INT64_MAX && fseeko(stream, (off_t)offset, SEEK_SET) == 0;
}

/* Creates PREFIX plus six random characters, and stores that name. */
static int create_unique(const char *prefix, const char **name)
{
    struct text pattern = {0};
    text_format(&pattern, "%sXXXXXX", prefix);
    *name = pattern.data;
    return mkostemp(pattern.data, O_CLOEXEC);
}

FILE *file_scratch(void)
{
    const char *name = NULL;
    const int fd = create_unique(path_join(system_folder(FOLDER_TEMPORARY), "nvcc-safe."), &name);
    if (fd < 0)
        return NULL;
    (void)unlink(name);
    FILE *stream = fdopen(fd, "w+");
    if (stream)
        (void)setvbuf(stream, NULL, _IONBF, 0);
    else
        (void)close(fd);
    return stream;
}

/* Closes without disturbing the errno of an earlier failure. */
static bool close_after(int fd, bool succeeded)
{
    const int error = errno;
    const bool closed = close(fd) == 0;
    if (!succeeded)
        errno = error;
    return succeeded && closed;
}

bool file_read(const char *path, size_t limit, struct text *content)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat status;
    if (fstat(fd, &status) == 0 && status.st_size > 0 && (uint64_t)status.st_size <= limit) {
        content->data = mem_reserve(content->data, &content->room,
                                    content->size + (size_t)status.st_size + 1, 1);
        content->data[content->size] = '\0';
    }
    char buffer[1 << 16];
    ssize_t size = 0;
    while ((size = read(fd, buffer, sizeof buffer)) > 0) {
        if ((size_t)size > limit) {
            errno = EFBIG;
            break;
        }
        limit -= (size_t)size;
        text_add_bytes(content, buffer, (size_t)size);
    }
    return close_after(fd, size == 0);
}

bool file_view(const char *path, size_t limit, struct text *content)
{
    const int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return false;
    struct stat status;
    /* The zeros that fill the last page end the text. */
    const bool fits = fstat(fd, &status) == 0 && (uint64_t)status.st_size <= limit &&
                      status.st_size % sysconf(_SC_PAGESIZE) != 0;
    char *data =
        fits ? mmap(NULL, (size_t)status.st_size, PROT_READ, MAP_PRIVATE, fd, 0) : MAP_FAILED;
    (void)close(fd);
    *content = (struct text){0};
    if (data == MAP_FAILED)
        return file_read(path, limit, content);
    *content = (struct text){.data = data, .size = (size_t)status.st_size};
    return true;
}

static bool write_all(int fd, const char *data, size_t size)
{
    while (size) {
        const ssize_t written = write(fd, data, size);
        if (written <= 0)
            return false;
        data += written;
        size -= (size_t)written;
    }
    return true;
}

bool file_write(const char *path, const void *data, size_t size, enum file_use use)
{
    const char *draft = NULL;
    const int fd = create_unique(path_join(path_parent(path), ".draft-"), &draft);
    if (fd < 0)
        return false;
    const bool written = write_all(fd, data, size) && (use == FILE_DATA || fchmod(fd, 0700) == 0);
    if (close_after(fd, written) && rename(draft, path) == 0)
        return true;
    const int error = errno;
    (void)unlink(draft);
    errno = error;
    return false;
}

bool file_append(const char *path, const char *string)
{
    const int fd = open(path, O_WRONLY | O_APPEND | O_CREAT | O_CLOEXEC, 0600);
    return fd >= 0 && close_after(fd, write_all(fd, string, strlen(string)));
}

static bool make_folders(const char *path, mode_t mode)
{
    if (mkdir(path, mode) == 0)
        return true;
    const char *parent = path_parent(path);
    if (errno == ENOENT && !str_equal(parent, path) && make_folders(parent, mode) &&
        mkdir(path, mode) == 0)
        return true;
    return errno == EEXIST && file_info(path).kind == FILE_FOLDER;
}

bool file_make_folders(const char *path)
{
    return make_folders(path, 0700);
}

bool file_make_shared_folders(const char *path)
{
    return make_folders(path, 0777);
}

bool file_rename(const char *from, const char *to)
{
    return rename(from, to) == 0;
}

bool file_link(const char *target, const char *path)
{
    if (str_equal(file_read_link(path), target))
        return true;
    const char *draft = str_format("%s.%d", path, (int)getpid());
    (void)unlink(draft);
    return symlink(target, draft) == 0 && rename(draft, path) == 0;
}

bool file_remove(const char *path)
{
    const struct file_info info = file_info(path);
    if (info.is_link || info.kind != FILE_FOLDER)
        return unlink(path) == 0;
    const struct words names = file_list(path);
    WORDS_EACH (name, &names)
        (void)file_remove(path_join(path, *name));
    return rmdir(path) == 0;
}

static const char *descriptor_path(int fd)
{
    /* The pid as /proc numbers it, which in a pid namespace need not be getpid(). */
    const char *pid = fd >= 0 ? file_read_link("/proc/self") : NULL;
    return pid ? str_format("/proc/%s/fd/%d", pid, fd) : NULL;
}

const char *file_shared_scratch(void)
{
    return descriptor_path(memfd_create("nvcc-safe", MFD_CLOEXEC));
}

bool file_hold_pipe(int descriptor)
{
    struct stat status;
    if (fstat(descriptor, &status) != 0 || !S_ISFIFO(status.st_mode) ||
        (fcntl(descriptor, F_GETFL) & O_ACCMODE) != O_RDONLY)
        return true;
    /* In memory, so that a full disk cannot lose what was taken from the pipe. */
    const int copy = memfd_create("nvcc-safe", MFD_CLOEXEC);
    if (copy < 0)
        return false;
    (void)fcntl(descriptor, F_SETFL, fcntl(descriptor, F_GETFL) & ~O_NONBLOCK);
    char buffer[1 << 16];
    ssize_t size = 0;
    while ((size = read(descriptor, buffer, sizeof buffer)) > 0 &&
           write_all(copy, buffer, (size_t)size)) {
    }
    /* A partial input must not be mistaken for the whole, so a failure leaves nothing to open. */
    const bool held = size == 0 && lseek(copy, 0, SEEK_SET) == 0 && dup2(copy, descriptor) >= 0;
    if (!held)
        (void)close(descriptor);
    return close_after(copy, held);
}

const char *file_plain_alias(const char *path)
{
    return descriptor_path(open(path, O_RDONLY | O_CLOEXEC));
}

const char *file_lasting_alias(const char *path)
{
    /* Not in TMPDIR or the home folder, whose names may have special characters too. */
    const char *folder = str_format("/tmp/.nvcc-safe-%u.links", (unsigned)geteuid());
    const char *link = path_join(folder, hash_name(hash_string(HASH_START, path)));
    /* Others may follow the links, as a build may become another user. Nobody else may write. */
    if (mkdir(folder, 0700) == 0)
        (void)chmod(folder, 0711);
    const struct file_info info = file_info(folder);
    return info.kind == FILE_FOLDER && !info.is_link && info.trusted && file_link(path, link)
               ? link
               : NULL;
}

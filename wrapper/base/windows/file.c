#include "wrapper/base/file.h"

#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/base/windows/trust.h"

#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <string.h>

static bool fail_with(DWORD error)
{
    SetLastError(error);
    return win32_check(false);
}

const char *file_error(void)
{
    return win32_error_text(win32_error());
}

static DWORD attributes_of(const char *path)
{
    const DWORD attributes = GetFileAttributesW(to_wide_path(path));
    return win32_check(attributes != INVALID_FILE_ATTRIBUTES) ? attributes : 0;
}

/* Symbolic links and junctions. A cloud drive's files are reparse points too, but no links. */
static bool is_link(const char *path)
{
    if (!(attributes_of(path) & FILE_ATTRIBUTE_REPARSE_POINT))
        return false;
    HANDLE file = win32_open(path, 0, OPEN_EXISTING,
                             FILE_FLAG_BACKUP_SEMANTICS | FILE_FLAG_OPEN_REPARSE_POINT);
    FILE_ATTRIBUTE_TAG_INFO tag = {0};
    const bool known =
        file && GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag);
    win32_close(&file);
    return !known || IsReparseTagNameSurrogate(tag.ReparseTag);
}

struct file_info file_info(const char *path)
{
    struct file_info info = {.kind = FILE_MISSING};
    /* Opening a pipe would connect to it, and take it from nvcc. */
    if (str_starts(str_lower(path_with_slashes(path)), "//./pipe/"))
        return (struct file_info){.kind = FILE_OTHER};
    info.is_link = is_link(path);
    HANDLE file = win32_open(path, READ_CONTROL | FILE_READ_ATTRIBUTES, OPEN_EXISTING,
                             FILE_FLAG_BACKUP_SEMANTICS);
    if (!file)
        return info;
    BY_HANDLE_FILE_INFORMATION status;
    info.kind = FILE_OTHER;
    if (GetFileType(file) == FILE_TYPE_DISK && GetFileInformationByHandle(file, &status)) {
        info.kind = status.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
        info.trusted = file_is_trusted(file);
        info.size = (uint64_t)status.nFileSizeHigh << 32 | status.nFileSizeLow;
        info.modified_ns =
            (int64_t)((uint64_t)(win32_ticks(status.ftLastWriteTime) - TICKS_BEFORE_1970) * 100);
        info.device = status.dwVolumeSerialNumber;
        info.inode = (uint64_t)status.nFileIndexHigh << 32 | status.nFileIndexLow;
    }
    win32_close(&file);
    return info;
}

bool file_exists(const char *path)
{
    return attributes_of(path) != 0;
}

/* Some file systems number no files, so the numbers alone would make them all the same. */
bool file_same(const char *a, const char *b)
{
    return file_exists(a) && file_info(a).device == file_info(b).device &&
           str_equal(file_stamp(a), file_stamp(b));
}

bool file_is_program(const char *path)
{
    return str_among(str_lower(path_extension(path)), ".exe .com .cmd .bat") &&
           file_info(path).kind == FILE_REGULAR;
}

bool file_is_remote(const char *path)
{
    const char *resolved = file_resolve(path);
    return resolved && (str_starts(resolved, "//") ||
                        GetDriveTypeW(to_wide(str_format("%.2s\\", resolved))) == DRIVE_REMOTE);
}

const char *file_stamp(const char *path)
{
    const struct file_info info = file_info(path);
    return str_format("%" PRIu64 "-%" PRId64 "-%" PRIu64, info.size, info.modified_ns, info.inode);
}

const char *file_resolve(const char *path)
{
    static wchar_t name[WIDE_PATH_LIMIT];
    HANDLE file = win32_open(path, 0, OPEN_EXISTING, FILE_FLAG_BACKUP_SEMANTICS);
    if (!file)
        return NULL;
    const DWORD size = GetFinalPathNameByHandleW(file, name, COUNT_OF(name), 0);
    win32_close(&file);
    /* A RAM disk may have no final name to give. */
    return from_wide_path(size && size < COUNT_OF(name) ? name : to_wide_path(path));
}

const char *file_read_link(const char *path)
{
    return is_link(path) ? file_resolve(path) : NULL;
}

/* A batch file counts only if it is named in full: cmd.exe cannot carry every argument. */
static void add_program(struct words *found, const char *path)
{
    const char *suffixed = str_format("%s%s", path, platform.program_suffix);
    if (file_is_program(path))
        words_add(found, path);
    else if (file_is_program(suffixed))
        words_add(found, suffixed);
}

/* The working directory is not searched, unless PATH names it. */
struct words file_find_programs(const char *name)
{
    struct words found = {0};
    if (path_has_folder(name)) {
        add_program(&found, name);
        return found;
    }
    const char *path = system_env("PATH");
    const struct words folders = words_split(path ? str_replace(path, "\"", "") : "", ";");
    WORDS_EACH (folder, &folders)
        add_program(&found, path_join(path_with_slashes(*folder), name));
    return found;
}

struct words file_list(const char *folder)
{
    struct words names = {0};
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(to_wide_path(path_join(folder, "*")), &entry);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the system's own constant */
    if (!win32_check(search != INVALID_HANDLE_VALUE))
        return names;
    do {
        const char *name = from_wide(entry.cFileName);
        if (!str_among(name, ". .."))
            words_add(&names, name);
    } while (FindNextFileW(search, &entry));
    (void)FindClose(search);
    words_sort(&names);
    return names;
}

/* Takes the handle over. Streams are always binary. */
static FILE *stream_of(HANDLE file, const char *mode)
{
    const int flags = _O_BINARY | _O_NOINHERIT | (*mode == 'a' ? _O_APPEND : 0);
    const int fd = file ? _open_osfhandle((intptr_t)file, flags) : -1;
    FILE *stream =
        fd >= 0 ? _fdopen(fd, str_format("%c%sb", *mode, strchr(mode, '+') ? "+" : "")) : NULL;
    if (fd < 0)
        win32_close(&file);
    else if (!stream)
        (void)_close(fd);
    return stream;
}

FILE *file_open(const char *path, const char *mode)
{
    const DWORD access = strchr(mode, '+') ? GENERIC_READ | GENERIC_WRITE
                         : *mode == 'r'    ? GENERIC_READ
                                           : GENERIC_WRITE;
    const DWORD disposition = *mode == 'r'        ? OPEN_EXISTING
                              : *mode == 'a'      ? OPEN_ALWAYS
                              : strchr(mode, 'x') ? CREATE_NEW
                                                  : CREATE_ALWAYS;
    return stream_of(win32_open(path, access, disposition, 0), mode);
}

bool file_seek(FILE *stream, uint64_t offset)
{
    return offset <= INT64_MAX && _fseeki64(stream, (int64_t)offset, SEEK_SET) == 0;
}

FILE *file_scratch(void)
{
    FILE *stream = stream_of(win32_scratch(), "w+");
    if (stream)
        (void)setvbuf(stream, NULL, _IONBF, 0);
    return stream;
}

bool file_read(const char *path, size_t limit, struct text *content)
{
    HANDLE file = win32_open(path, GENERIC_READ, OPEN_EXISTING, 0);
    bool well = file != NULL;
    char buffer[1 << 14];
    for (DWORD size = 1; well && size; limit -= size) {
        well = win32_check(ReadFile(file, buffer, sizeof buffer, &size, NULL)) &&
               (size <= limit || fail_with(ERROR_FILE_TOO_LARGE));
        if (well)
            text_add_bytes(content, buffer, size);
    }
    win32_close(&file);
    return well;
}

bool file_view(const char *path, size_t limit, struct text *content)
{
    *content = (struct text){0};
    return file_read(path, limit, content);
}

bool file_write(const char *path, const void *data, size_t size, enum file_use use)
{
    /* A name's extension makes it a script here, and a profile's folders are private already. */
    (void)use;
    const char *draft = path_join(path_parent(path), str_format(".draft-%" PRId64 "-%" PRId64,
                                                                system_pid(), system_time_us()));
    HANDLE file = win32_open(draft, GENERIC_WRITE, CREATE_NEW, 0);
    if (!file)
        return false;
    const bool written = win32_write(file, data, size);
    win32_close(&file);
    if (written && file_rename(draft, path))
        return true;
    (void)DeleteFileW(to_wide_path(draft));
    return false;
}

bool file_append(const char *path, const char *string)
{
    HANDLE file = win32_open(path, FILE_APPEND_DATA, OPEN_ALWAYS, 0);
    const bool written = file && win32_write(file, string, strlen(string));
    win32_close(&file);
    return written;
}

bool file_make_folders(const char *path)
{
    if (attributes_of(path) & FILE_ATTRIBUTE_DIRECTORY)
        return true;
    const char *parent = path_parent(path);
    if (!str_equal(parent, path) && !file_make_folders(parent))
        return false;
    return win32_check(CreateDirectoryW(to_wide_path(path), NULL)) ||
           (attributes_of(path) & FILE_ATTRIBUTE_DIRECTORY);
}

/* A new folder takes its rights from the one above it. */
bool file_make_shared_folders(const char *path)
{
    return file_make_folders(path);
}

/* A virus scanner opens each new file for a moment, during which it cannot be moved. */
bool file_rename(const char *from, const char *to)
{
    enum { LAST_PAUSE_MS = 256 };
    for (int pause_ms = 4;; pause_ms *= 4) {
        if (win32_check(
                MoveFileExW(to_wide_path(from), to_wide_path(to), MOVEFILE_REPLACE_EXISTING)))
            return true;
        const DWORD error = win32_error();
        if (pause_ms > LAST_PAUSE_MS ||
            (error != ERROR_SHARING_VIOLATION && error != ERROR_ACCESS_DENIED))
            return false;
        system_sleep_ms(pause_ms);
    }
}

/* Symbolic links take a privilege that most users lack, so nothing may depend on them. */
bool file_link(const char *target, const char *path)
{
    (void)target;
    (void)path;
    return fail_with(ERROR_NOT_SUPPORTED);
}

bool file_remove(const char *path)
{
    const DWORD attributes = attributes_of(path);
    const wchar_t *wide = to_wide_path(path);
    if (attributes & FILE_ATTRIBUTE_READONLY)
        (void)SetFileAttributesW(wide, FILE_ATTRIBUTE_NORMAL);
    if (!(attributes & FILE_ATTRIBUTE_DIRECTORY))
        return win32_check(DeleteFileW(wide));
    const struct words names = is_link(path) ? (struct words){0} : file_list(path);
    WORDS_EACH (name, &names)
        (void)file_remove(path_join(path, *name));
    return win32_check(RemoveDirectoryW(wide));
}

/*
 * nvcc takes its arguments in the ANSI code page. After vcvars64.bat it reads all its variables
 * back from what cmd.exe has printed, in yet another one. So only ASCII is sure to pass.
 */
static bool is_plain(const char *path)
{
    for (const char *c = path; *c; c++)
        if (*c < ' ' || *c > '~' || *c == '%')
            return false;
    return true;
}

/* A name in the temporary folder, by way of that folder's short name if need be. NULL if none. */
static const char *plain_temporary(const char *name)
{
    static wchar_t shortened[WIDE_PATH_LIMIT];
    const char *folder = system_folder(FOLDER_TEMPORARY);
    if (!is_plain(folder) && GetShortPathNameW(to_wide_path(folder), shortened, WIDE_PATH_LIMIT))
        folder = from_wide_path(shortened);
    return is_plain(folder) ? path_join(folder, name) : NULL;
}

/* The file goes when we end, as its one lasting handle is then closed. */
const char *file_shared_scratch(void)
{
    const char *path = plain_temporary(path_name(file_temporary_name("")));
    return path && win32_open(path, GENERIC_READ, CREATE_NEW,
                              FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE)
               ? path
               : NULL;
}

/* No path leads to a descriptor there. */
bool file_hold_pipe(int descriptor)
{
    (void)descriptor;
    return true;
}

const char *file_plain_alias(const char *path)
{
    (void)path;
    return NULL;
}

/* A file that is equal already is left alone, so a build sees no change in it. */
static bool mirror(const char *from, const char *to)
{
    enum { FILE_LIMIT = 64 << 20 };
    if (attributes_of(from) & FILE_ATTRIBUTE_DIRECTORY) {
        const struct words names = file_list(from);
        bool well = file_make_folders(to);
        WORDS_EACH (name, &names)
            well = well && mirror(path_join(from, *name), path_join(to, *name));
        return well;
    }
    struct text wanted = {0};
    struct text present = {0};
    if (!file_read(from, FILE_LIMIT, &wanted))
        return false;
    const bool is_equal = file_read(to, FILE_LIMIT, &present) && present.size == wanted.size &&
                          memcmp(text_string(&present), text_string(&wanted), wanted.size) == 0;
    return is_equal || file_write(to, text_string(&wanted), wanted.size, FILE_DATA);
}

/*
 * Links take a privilege, and most drives have no short names, so the alias is a copy in the
 * temporary folder. It keeps the path's last two names, by which our headers are known.
 */
const char *file_lasting_alias(const char *path)
{
    if (is_plain(path))
        return path;
    const char *home =
        plain_temporary(str_format("nvcc-safe-%s", hash_name(hash_string(HASH_START, path))));
    if (!home || !file_make_folders(home) || !file_info(home).trusted)
        return NULL;
    const char *tail = path_join(path_name(path_parent(path)), path_name(path));
    const char *alias = path_join(home, is_plain(tail) ? tail : "copy");
    return file_make_folders(path_parent(alias)) && mirror(path, alias) ? alias : NULL;
}

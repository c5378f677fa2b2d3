#include "wrapper/binary/package.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/binary/parts.h"

#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <locale.h>
#include <string.h>

#define LIBRARY "libarchive.so.13"

enum { CHUNK_SIZE = 1 << 16, HEAD_SIZE = 512 };

/* The library is opened only when it is needed, and may be missing. */
#define FUNCTION(name) __typeof__(archive_##name) *name
struct libarchive {
    FUNCTION(read_new);
    FUNCTION(read_set_read_callback);
    FUNCTION(read_set_seek_callback);
    FUNCTION(read_set_callback_data);
    FUNCTION(read_set_options);
    FUNCTION(filter_bytes);
    FUNCTION(read_open1);
    FUNCTION(read_next_header);
    FUNCTION(read_data);
    FUNCTION(read_free);
    FUNCTION(format);
    FUNCTION(error_string);
    FUNCTION(entry_pathname);
    FUNCTION(entry_filetype);
};
#undef FUNCTION

struct kind {
    size_t at;
    const char *magic;
    const char *readers; /* each an archive_read_support_NAME(); NULL if we have none */
};

#define COMPRESSED " format_tar format_raw format_empty"

/* A zip file is read by its directory, which is at the end, so that one cut short is an error. */
static const struct kind kinds[] = {
    {0, "PK\3\4", "format_zip_seekable"},
    {0, "PK\5\6", "format_zip"},
    {0, "7z\xbc\xaf", "format_7zip"},
    {0, "!<arch>\ndebian-binary", "format_ar"},
    {257, "ustar", "format_tar"},
    {0, "\x1f\x8b\x08", "filter_gzip" COMPRESSED},
    {4, "1AY&SY", "filter_bzip2" COMPRESSED},
    {0, "\xfd\x37zXZ", "filter_xz" COMPRESSED},
    {0, "\x28\xb5\x2f\xfd", "filter_zstd" COMPRESSED},
    {0, "\x04\x22\x4d\x18", "filter_lz4" COMPRESSED},
    {0, "\x02\x21\x4c\x18", "filter_lz4" COMPRESSED},
    {1, "\x2a\x4d\x18", "filter_zstd" COMPRESSED},
    {0, "\x1f\x9d", "filter_compress" COMPRESSED},
    {0, "LZIP\1", "filter_lzip" COMPRESSED},
    {0, "07070", "format_cpio"},
    /* A zip file in parts, RAR, CAB, xar, WIM, SquashFS, lzop and Snappy. */
    {0, "PK\7\x08", NULL},
    {0, "Rar!\x1a\7", NULL},
    {0, "MSCF", NULL},
    {0, "xar!", NULL},
    {0, "MSWIM", NULL},
    {0, "hsqs", NULL},
    {0, "\x89LZO", NULL},
    {4, "sNaPpY", NULL},
    {0, "\xed\xab\xee\xdb",
     "filter_rpm filter_gzip filter_bzip2 filter_xz filter_zstd format_cpio"},
};

static const struct kind *kind_by_mark(const char *head, size_t size)
{
    /* Text may start with some of the marks, but has no zeros. */
    const bool is_text = !memchr(head, 0, size < HEAD_SIZE ? size : HEAD_SIZE);
    for (const struct kind *kind = kinds; kind < kinds + COUNT_OF(kinds); kind++) {
        const bool may_be_text = !kind->readers || str_equal(kind->readers, "format_cpio");
        if (size >= kind->at + strlen(kind->magic) && !(is_text && may_be_text) &&
            memcmp(head + kind->at, kind->magic, strlen(kind->magic)) == 0)
            return kind;
    }
    return NULL;
}

/* An installer is a script, and from the start of some line on a package. */
static const struct kind *kind_after_script(const char *head, size_t size)
{
    static const struct kind installer = {0, "", NULL};
    const char *zero = size > 2 && head[0] == '#' && head[1] == '!' ? memchr(head, 0, size) : NULL;
    for (const char *at = head; zero && (at = memchr(at, '\n', (size_t)(zero - at))); at++)
        if (kind_by_mark(at + 1, size - (size_t)(at + 1 - head)) == kinds)
            return kinds;
    return zero ? &installer : NULL;
}

static const struct kind *kind_of(const char *head, size_t size, const char *name)
{
    /* These formats have no magic number. */
    static const struct kind lzma = {0, "", "filter_lzma" COMPRESSED};
    static const struct kind old_tar = {0, "", "format_tar format_empty"};
    static const struct kind unread = {0, "", NULL};
    const struct kind *marked = kind_by_mark(head, size);
    const char *extension = str_lower(path_extension(name));
    if (marked)
        return marked;
    if (str_equal(extension, ".lzma"))
        return &lzma;
    if (str_equal(extension, ".tar"))
        return &old_tar;
    /* Brotli mostly holds the files of web pages. */
    const bool is_brotli =
        str_equal(extension, ".br") &&
        !str_among(path_extension(path_stem(name)), ".js .css .map .html .json .svg");
    if (is_brotli || str_among(extension, ".dmg .appimage .sif .msi"))
        return &unread;
    /* A zip file may have a script in front, and a failed download must not count as empty. */
    if (str_among(extension, ".whl .zip .egg .jar .pyz .conda .nupkg"))
        return kinds;
    return kind_after_script(head, size);
}

static const struct kind *kind_of_stream(FILE *stream, const char *name)
{
    char head[CHUNK_SIZE];
    return kind_of(head, file_seek(stream, 0) ? fread(head, 1, sizeof head, stream) : 0, name);
}

bool package_is(FILE *stream, const char *name)
{
    return kind_of_stream(stream, name) != NULL;
}

struct reader {
    struct libarchive with;
    struct archive *archive;
    struct region file;
    uint64_t position;
    bool as_one_file; /* what is compressed is not to be taken for a tarball */
    size_t members;   /* so far */
    char chunk[CHUNK_SIZE];
    char unpacked[CHUNK_SIZE];
};

static la_ssize_t read_chunk(struct archive *archive, void *context, const void **chunk)
{
    (void)archive;
    struct reader *reader = context;
    const uint64_t left =
        reader->position < reader->file.size ? reader->file.size - reader->position : 0;
    const size_t size = left < CHUNK_SIZE ? (size_t)left : CHUNK_SIZE;
    if (size && !region_read(reader->file, reader->position, reader->chunk, size))
        return ARCHIVE_FATAL;
    reader->position += size;
    *chunk = reader->chunk;
    return (la_ssize_t)size;
}

static la_int64_t seek(struct archive *archive, void *context, la_int64_t offset, int whence)
{
    (void)archive;
    struct reader *reader = context;
    const uint64_t from = whence == SEEK_SET   ? 0
                          : whence == SEEK_CUR ? reader->position
                                               : reader->file.size;
    if (from + (uint64_t)offset > INT64_MAX)
        return ARCHIVE_FATAL;
    reader->position = from + (uint64_t)offset;
    return (int64_t)reader->position;
}

static bool load_function(struct library *library, const char *name, void *slot)
{
    const library_function function = library_find(library, name);
    memcpy(slot, (const void *)&function, sizeof function);
    return function != NULL;
}

static bool load(struct library *library, struct libarchive *with)
{
    /* libarchive converts each member's name to the locale's encoding, and ours is UTF-8. */
    (void)setlocale(LC_CTYPE, "C.UTF-8");
#define LOAD(name) load_function(library, "archive_" #name, (void *)&with->name)
    return LOAD(read_new) && LOAD(read_set_read_callback) && LOAD(read_set_seek_callback) &&
           LOAD(read_set_callback_data) && LOAD(read_set_options) && LOAD(filter_bytes) &&
           LOAD(read_open1) && LOAD(read_next_header) && LOAD(read_data) && LOAD(read_free) &&
           LOAD(format) && LOAD(error_string) && LOAD(entry_pathname) && LOAD(entry_filetype);
#undef LOAD
}

static bool open_archive(struct reader *reader, struct library *library, const struct kind *kind)
{
    const struct words readers = words_split(kind->readers, " ");
    WORDS_EACH (name, &readers) {
        __typeof__(archive_read_support_format_tar) *support = NULL;
        if (reader->as_one_file && str_equal(*name, "format_tar"))
            continue;
        if (!load_function(library, str_format("archive_read_support_%s", *name),
                           (void *)&support) ||
            support(reader->archive) < ARCHIVE_WARN)
            return false;
    }
    /* Otherwise the first block of zeros ends a tarball, whatever follows it. */
    (void)reader->with.read_set_options(reader->archive, "tar:read_concatenated_archives");
    (void)reader->with.read_set_read_callback(reader->archive, read_chunk);
    (void)reader->with.read_set_seek_callback(reader->archive, seek);
    (void)reader->with.read_set_callback_data(reader->archive, reader);
    return reader->with.read_open1(reader->archive) == ARCHIVE_OK;
}

static const char *complaint(const struct reader *reader)
{
    const char *said = reader->with.error_string(reader->archive);
    return str_format("it cannot be unpacked: %s", said ? said : "it is damaged");
}

/* Reads on from the `size` bytes that are unpacked. Returns what went wrong, or NULL. */
static const char *search(struct reader *reader, size_t size, struct package_member *member)
{
    char *const bytes = reader->unpacked;
    while (!(member->has_unread_code = binary_find_mark(bytes, size) != NULL)) {
        const size_t kept = size < BINARY_MARK_SIZE ? size : BINARY_MARK_SIZE;
        memmove(bytes, bytes + size - kept, kept);
        const ptrdiff_t more =
            reader->with.read_data(reader->archive, bytes + kept, CHUNK_SIZE - kept);
        if (more <= 0)
            return more ? complaint(reader) : NULL;
        size = kept + (size_t)more;
    }
    return NULL;
}

/* Leaves the stream NULL for a member that is of no interest. Returns what went wrong, or NULL. */
static const char *unpack(struct reader *reader, struct package_member *member)
{
    ptrdiff_t size = reader->with.read_data(reader->archive, reader->unpacked, CHUNK_SIZE);
    if (size < 0)
        return complaint(reader);
    if (!binary_may_hold_code(reader->unpacked, (size_t)size, member->name) &&
        !kind_of(reader->unpacked, (size_t)size, member->name))
        return search(reader, (size_t)size, member);
    member->stream = file_scratch();
    for (; size >= 0;
         size = reader->with.read_data(reader->archive, reader->unpacked, CHUNK_SIZE)) {
        if (!member->stream ||
            fwrite(reader->unpacked, 1, (size_t)size, member->stream) != (size_t)size)
            return str_format("it cannot be unpacked into %s: %s", system_folder(FOLDER_TEMPORARY),
                              strerror(errno));
        if (size == 0)
            return NULL;
        member->size += (uint64_t)size;
    }
    return complaint(reader);
}

static const char *name_of(const struct reader *reader, struct archive_entry *entry,
                           const char *package)
{
    if (reader->with.format(reader->archive) == ARCHIVE_FORMAT_RAW)
        return path_stem(package);
    const char *name = reader->with.entry_pathname(entry);
    return name ? str_copy(name) : "a file whose name cannot be read";
}

static const char *visit_members(struct reader *reader, const char *name, package_visit visit,
                                 void *context)
{
    struct archive_entry *entry = NULL;
    for (int status;
         (status = reader->with.read_next_header(reader->archive, &entry)) != ARCHIVE_EOF;) {
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN)
            return complaint(reader);
        reader->members++;
        /* Links have no content. Debian's `ar` gives its members no type. */
        const unsigned type = reader->with.entry_filetype(entry);
        if (type && type != AE_IFREG)
            continue;
        const struct mem_mark mark = mem_mark();
        struct package_member member = {.name = name_of(reader, entry, name)};
        const char *error = unpack(reader, &member);
        if (!error)
            visit(&member, context);
        if (member.stream)
            (void)fclose(member.stream);
        if (error)
            return str_format("%s: %s", member.name, error);
        mem_release(mark);
    }
    return NULL;
}

/* The offset of the first or last place where the file has these four bytes, or 0. */
static uint64_t find_signature(struct reader *reader, const char *signature, bool from_end)
{
    enum { SIZE = 4 };
    const uint64_t size = reader->file.size;
    for (uint64_t done = 0; done + SIZE <= size; done += CHUNK_SIZE - SIZE) {
        const size_t count = size - done < CHUNK_SIZE ? (size_t)(size - done) : CHUNK_SIZE;
        const uint64_t start = from_end ? size - done - count : done;
        if (!region_read(reader->file, start, reader->chunk, count))
            break;
        for (size_t i = 0; i + SIZE <= count; i++) {
            const size_t at = from_end ? count - SIZE - i : i;
            if (memcmp(reader->chunk + at, signature, SIZE) == 0)
                return start + at;
        }
    }
    return 0;
}

static bool has_code_between(struct region file, uint64_t start, uint64_t end)
{
    struct region part;
    return start < end && region_part(file, start, end - start, &part) &&
           scan_unknown(&(struct scan){0}, part) == BINARY_DAMAGED;
}

/* libarchive passes over what lies before a zip file, and after the end of most packages. */
static bool has_code_outside(struct reader *reader, const struct kind *kind)
{
    const struct region file = reader->file;
    if (strstr(kind->readers, "format_zip"))
        return has_code_between(file, 0, find_signature(reader, "PK\3\4", false)) ||
               has_code_between(file, find_signature(reader, "PK\5\6", true), file.size);
    const int64_t used = reader->with.filter_bytes(reader->archive, -1);
    return !strstr(kind->readers, "format_7zip") &&
           has_code_between(file, (uint64_t)used, file.size);
}

static const char *read_package(struct reader *reader, struct library *library,
                                const struct kind *kind, const char *name, package_visit visit,
                                void *context)
{
    reader->position = 0;
    reader->archive = reader->with.read_new();
    if (!reader->archive)
        return "there is no memory to unpack it";
    const char *error = open_archive(reader, library, kind)
                            ? visit_members(reader, name, visit, context)
                            : complaint(reader);
    if (!error && has_code_outside(reader, kind))
        error =
            "it holds device code before or after the package itself, which cannot be inspected";
    (void)reader->with.read_free(reader->archive);
    return error;
}

const char *package_each(FILE *stream, uint64_t size, const char *name, package_visit visit,
                         void *context)
{
    const struct kind *kind = kind_of_stream(stream, name);
    if (!kind || !kind->readers)
        return "it is packed in an unsupported format; unpack it first";
    struct library *library = platform.windows ? NULL : library_open(LIBRARY);
    struct reader *reader = mem_alloc(sizeof *reader);
    reader->file = (struct region){.stream = stream, .size = size};
    if (!library || !load(library, &reader->with))
        return platform.windows ? "it is packed; unpack it first"
                                : "it is packed; unpack it first, or install " LIBRARY
                                  " (libarchive13 on Debian and Ubuntu)";
    const char *error = read_package(reader, library, kind, name, visit, context);
    /* A disk image starts with zeros, and so looks like an empty tarball. */
    reader->as_one_file = !reader->members && strstr(kind->readers, "format_raw");
    return reader->as_one_file ? read_package(reader, library, kind, name, visit, context) : error;
}

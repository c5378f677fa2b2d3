/* Identifies the kind of file. */
#include "wrapper/binary/parts.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"

#include <string.h>

enum format { FORMAT_NONE, FORMAT_ELF, FORMAT_FAT, FORMAT_ARCHIVE, FORMAT_COFF, FORMAT_UNREAD };

enum { MAGIC_SIZE = 8 };

static enum format format_of(const char *head, size_t size)
{
    static const struct {
        const char *magic;
        size_t size;
        enum format format;
    } magics[] = {
        {"\177ELF", 4, FORMAT_ELF},
        {"\x50\xed\x55\xba", 4, FORMAT_FAT},
        {"!<arch>\n", 8, FORMAT_ARCHIVE},
        {"!<thin>\n", 8, FORMAT_ARCHIVE},
        /* A program, a /bigobj object, and objects for x86, x86-64 and Arm. */
        {"MZ", 2, FORMAT_COFF},
        {"\0\0\xff\xff", 4, FORMAT_COFF},
        {"\x4c\x01", 2, FORMAT_COFF},
        {"\x64\x86", 2, FORMAT_COFF},
        {"\x64\xaa", 2, FORMAT_COFF},
        /* AIX's archive, and Mach-O for 32 bits, for 64 and for both. */
        {"<bigaf>\n", 8, FORMAT_UNREAD},
        {"\xce\xfa\xed\xfe", 4, FORMAT_UNREAD},
        {"\xcf\xfa\xed\xfe", 4, FORMAT_UNREAD},
        {"\xca\xfe\xba\xbe", 4, FORMAT_UNREAD},
    };
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (size >= magics[i].size && memcmp(head, magics[i].magic, magics[i].size) == 0)
            return magics[i].format;
    return FORMAT_NONE;
}

static bool is_named_ptx(const char *name)
{
    return name && str_equal(path_extension(name), ".ptx");
}

bool binary_may_hold_code(const char *head, size_t size, const char *name)
{
    return format_of(head, size) != FORMAT_NONE || is_named_ptx(name);
}

enum binary_result scan_damaged(struct scan *scan, const char *cause)
{
    scan->error = scan->member ? str_format("%s: %s", scan->member, cause) : cause;
    return BINARY_DAMAGED;
}

const char *binary_find_mark(const char *bytes, size_t size)
{
    /* The magic number, the version and the size of a fat binary's header. */
    static const char mark[BINARY_MARK_SIZE] = {'\x50', '\xed', '\x55', '\xba', 1, 0, 16, 0};
    const char *const end = bytes + size;
    for (const char *at = bytes; (at = memchr(at, *mark, (size_t)(end - at))); at++)
        if ((size_t)(end - at) >= sizeof mark && memcmp(at, mark, sizeof mark) == 0)
            return at;
    return NULL;
}

enum binary_result scan_unknown(struct scan *scan, struct region file)
{
    char chunk[1 << 16];
    for (uint64_t offset = 0; offset + BINARY_MARK_SIZE <= file.size;
         offset += sizeof chunk - BINARY_MARK_SIZE) {
        const size_t size =
            file.size - offset < sizeof chunk ? (size_t)(file.size - offset) : sizeof chunk;
        if (!region_read(file, offset, chunk, size))
            return scan_damaged(scan, "it cannot be read to the end");
        if (binary_find_mark(chunk, size))
            return scan_damaged(scan, BINARY_UNREAD_CODE);
    }
    return BINARY_FOREIGN;
}

/* What follows a directive that starts a line. */
static const char *directive_value(const char *ptx, const char *directive)
{
    const struct words lines = words_split(ptx, "\r\n");
    WORDS_EACH (line, &lines) {
        const struct words words = words_split(*line, " \t,");
        if (words.count > 1 && str_equal(words.at[0], directive))
            return words.at[1];
    }
    return "";
}

static enum binary_result scan_ptx(struct scan *scan, struct region file)
{
    /* Any amount of comments may come first. */
    enum { MOST_READ = 1 << 20 };
    const size_t room = file.size < MOST_READ ? (size_t)file.size + 1 : MOST_READ;
    char *start = mem_alloc(room);
    region_read_name(file, 0, start, room);
    struct image image = {0};
    if (!version_parse(directive_value(start, ".version"), &image.version) ||
        !code_parse(directive_value(start, ".target"), &image.code))
        return strstr(start, ".entry ")
                   ? scan_damaged(scan, "it is PTX with no known .version or .target")
                   : BINARY_FOREIGN;
    image.code.kind = CODE_PTX;
    struct fat_binary found = {.member = scan->member};
    LIST_PUSH(&found.images, image);
    scan->visitor->visit(&found, scan->visitor->context);
    return BINARY_READ;
}

static enum binary_result scan_host_file(struct scan *scan, struct region file, enum format format)
{
    scan->sections.count = 0;
    const enum binary_result result =
        format == FORMAT_ELF ? elf_scan(scan, file) : coff_scan(scan, file);
    return result == BINARY_READ && scan->visitor->searches_foreign ? fat_search(scan, file)
                                                                    : result;
}

enum binary_result scan_file(struct scan *scan, struct region file, const char *path)
{
    char head[MAGIC_SIZE];
    const size_t size = file.size < sizeof head ? (size_t)file.size : sizeof head;
    switch (region_read(file, 0, head, size) ? format_of(head, size) : FORMAT_NONE) {
    case FORMAT_ELF:
        return scan_host_file(scan, file, FORMAT_ELF);
    case FORMAT_FAT:
        return fat_scan(scan, &(struct code_section){.contents = file});
    case FORMAT_ARCHIVE:
        return archive_scan(scan, file, path);
    case FORMAT_COFF:
        return scan_host_file(scan, file, FORMAT_COFF);
    case FORMAT_UNREAD:
        return scan_unknown(scan, file);
    default:
        return is_named_ptx(scan->member ? scan->member : scan->visitor->name)
                   ? scan_ptx(scan, file)
                   : BINARY_FOREIGN;
    }
}

enum binary_result binary_scan_stream(FILE *stream, uint64_t size, const char *path,
                                      const struct binary_visitor *visitor, const char **error)
{
    struct scan scan = {.visitor = visitor};
    const struct region file = {.stream = stream, .size = size};
    enum binary_result result = scan_file(&scan, file, path);
    if (result == BINARY_FOREIGN && visitor->searches_foreign)
        result = scan_unknown(&scan, file);
    *error = scan.error;
    return result;
}

enum binary_result binary_scan(const char *path, const struct binary_visitor *visitor,
                               const char **error)
{
    const struct file_info info = file_info(path);
    if (info.kind == FILE_FOLDER || info.kind == FILE_OTHER)
        return BINARY_FOREIGN;
    FILE *stream = file_open(path, "rb");
    if (!stream) {
        *error = file_error();
        return BINARY_DAMAGED;
    }
    const enum binary_result result = binary_scan_stream(stream, info.size, path, visitor, error);
    (void)fclose(stream);
    return result;
}

/* The fat binary container. Its layout was read off the output of CUDA 12.0 to 13.2. */
#include "wrapper/binary/parts.h"

#include <stdlib.h>

enum { FAT_HEADER_SIZE = 16, ENTRY_HEADER_SIZE = 48 };

static bool has_magic(const uint8_t *first_four)
{
    return little_endian(first_four, 4) == UINT32_C(0xba55ed50);
}

void fat_read_wrappers(struct region wrappers, struct code_section *section)
{
    enum { WRAPPER_MAGIC = 0x466243b1, VERSION_OF_DEVICE_LINK = 2, ALIGNMENT = 8 };
    uint8_t wrapper[24];
    size_t count = 0;
    size_t links = 0;
    for (uint64_t offset = 0; region_read(wrappers, offset, wrapper, sizeof wrapper);) {
        const bool is_wrapper = little_endian(wrapper, 4) == WRAPPER_MAGIC;
        offset += is_wrapper ? sizeof wrapper : ALIGNMENT;
        count += is_wrapper;
        if (!is_wrapper || little_endian(wrapper + 4, 4) != VERSION_OF_DEVICE_LINK)
            continue;
        links++;
        /* Zero where a relocation has yet to fill it in. */
        const uint64_t address = little_endian(wrapper + 8, 8);
        if (address)
            LIST_PUSH(&section->landmarks, (struct landmark){address, NULL, true});
    }
    section->only_device_link = count == 1 && links == 1;
}

static struct image image_of(const uint8_t *entry, enum code_kind kind)
{
    enum { FLAG_SPECIFIC = 1 << 20, FLAG_FAMILY = 1 << 21 };
    const uint64_t flags = little_endian(entry + 40, 8);
    return (struct image){
        .code.kind = kind,
        .code.arch.number = (int)little_endian(entry + 28, 2),
        .code.arch.scope = flags & FLAG_SPECIFIC ? ARCH_SPECIFIC
                           : flags & FLAG_FAMILY ? ARCH_FAMILY
                                                 : ARCH_PLAIN,
        .version = {(int)little_endian(entry + 26, 2), (int)little_endian(entry + 24, 2)},
    };
}

static struct stored stored_of(const uint8_t *entry, struct region header, struct region code)
{
    enum { FLAG_LZ4 = 1 << 13, FLAG_ZSTD = 1 << 15, PACKED_SIZE_AT = 16, UNPACKED_SIZE_AT = 56 };
    const uint64_t flags = little_endian(entry + 40, 8);
    uint8_t unpacked[8];
    struct stored stored = {.start = code.start, .size = code.size};
    if (region_read(header, UNPACKED_SIZE_AT, unpacked, sizeof unpacked))
        stored.unpacked_size = little_endian(unpacked, sizeof unpacked);
    if (flags & (FLAG_LZ4 | FLAG_ZSTD)) {
        stored.size = little_endian(entry + PACKED_SIZE_AT, 4);
        stored.packing = flags & FLAG_ZSTD ? PACKING_ZSTD : PACKING_LZ4;
    }
    return stored;
}

/* PTX 7 came with CUDA 11, and so on. Before CUDA 13, only Blackwell had cubins of format 8. */
static int cuda_major_of(const struct image *image)
{
    if (image->code.kind == CODE_PTX)
        return image->version.major >= 7 ? image->version.major + 4 : 0;
    if (image->code.kind == CODE_MACHINE && image->version.minor >= 8)
        return image->code.arch.number < 100 ? 13 : 12;
    return 0;
}

static void raise_to(int *value, int least)
{
    *value = *value < least ? least : *value;
}

/* Looks into one cubin of the unit: all have the same kernels. */
static void look_into(const struct image *image, struct region code,
                      const struct code_section *section, struct fat_binary *found)
{
    enum { HOLLOW_LINK_LIMIT = 4096, HOLLOW_UNIT_LIMIT = 1920 };
    struct cubin cubin;
    if (elf_read_cubin(code, &cubin)) {
        found->hollow = cubin.hollow;
        raise_to(&found->cuda_major, cubin.cuda_major);
    } else {
        /* It is compressed. A link of one kernel, or CUDA 13's cubin of one variable, is larger. */
        const uint64_t size = image->stored.unpacked_size;
        const uint64_t limit = found->device_link && !section->file_has_relocatable
                                   ? HOLLOW_LINK_LIMIT
                               : found->cuda_major >= 13 && !found->relocatable ? HOLLOW_UNIT_LIMIT
                                                                                : 0;
        found->hollow = size && size < limit;
    }
}

static bool read_images(struct region body, const struct code_section *section,
                        struct fat_binary *found)
{
    enum { KIND_PTX = 1, KIND_CUBIN = 2, KIND_LTO = 8 };
    bool looked = false;
    for (uint64_t offset = 0; offset < body.size;) {
        uint8_t entry[ENTRY_HEADER_SIZE];
        if (!region_read(body, offset, entry, sizeof entry))
            return false;
        const uint64_t kind = little_endian(entry, 2);
        struct region header;
        struct region code;
        if (!region_part(body, offset, little_endian(entry + 4, 4), &header) ||
            header.size < sizeof entry ||
            !region_part(body, offset + header.size, little_endian(entry + 8, 8), &code))
            return false;
        offset += header.size + code.size;
        if (kind != KIND_PTX && kind != KIND_CUBIN && kind != KIND_LTO)
            continue;
        struct image image = image_of(entry, kind == KIND_PTX   ? CODE_PTX
                                             : kind == KIND_LTO ? CODE_LTO
                                                                : CODE_MACHINE);
        image.stored = stored_of(entry, header, code);
        LIST_PUSH(&found->images, image);
        raise_to(&found->cuda_major, cuda_major_of(&image));
        if (kind == KIND_CUBIN && !looked)
            look_into(&image, code, section, found);
        looked = looked || kind == KIND_CUBIN;
    }
    found->hollow = found->hollow || !found->images.count;
    return true;
}

static int by_address(const void *a, const void *b)
{
    const uint64_t first = ((const struct landmark *)a)->address;
    const uint64_t second = ((const struct landmark *)b)->address;
    return (first > second) - (first < second);
}

/* `next` moves along the sorted landmarks. */
static void apply_landmarks(const struct code_section *section, uint64_t address, size_t *next,
                            struct fat_binary *found)
{
    for (; *next < section->landmarks.count && section->landmarks.at[*next].address <= address;
         ++*next) {
        const struct landmark *landmark = &section->landmarks.at[*next];
        if (landmark->address != address)
            continue;
        found->device_link = found->device_link || landmark->device_link;
        found->source = landmark->source ? landmark->source : found->source;
    }
}

/* Fat binaries lie one after another, with zeros between them for alignment. */
enum binary_result fat_scan(struct scan *scan, struct code_section *section)
{
    const struct region region = section->contents;
    LIST_PUSH(&scan->sections, region);
    if (section->landmarks.count)
        qsort(section->landmarks.at, section->landmarks.count, sizeof(struct landmark), by_address);
    size_t next_landmark = 0;
    uint8_t header[FAT_HEADER_SIZE];
    for (uint64_t offset = 0; region_read(region, offset, header, 4);) {
        if (little_endian(header, 4) == 0) {
            offset += 4;
            continue;
        }
        if (!region_read(region, offset, header, sizeof header))
            return scan_damaged(scan, "a fat binary is cut short");
        if (!has_magic(header) || little_endian(header + 6, 2) < sizeof header)
            return scan_damaged(scan, "a fat binary has a bad header");
        struct fat_binary found = {.member = scan->member,
                                   .relocatable = section->relocatable,
                                   .device_link = section->only_device_link};
        apply_landmarks(section, section->address + offset, &next_landmark, &found);
        offset += little_endian(header + 6, 2);
        struct region body;
        if (!region_part(region, offset, little_endian(header + 8, 8), &body) ||
            !read_images(body, section, &found))
            return scan_damaged(scan, "a fat binary is cut short");
        if (body.size && !found.images.count && scan->visitor->searches_foreign)
            return scan_damaged(scan,
                                "it holds device code that is neither a cubin, PTX nor LTO code");
        scan->visitor->visit(&found, scan->visitor->context);
        offset += body.size;
    }
    return BINARY_READ;
}

/* Returns the size of the fat binary that it visited, or 0 if the mark is not the start of one. */
static uint64_t visit_stray(struct scan *scan, struct region file, uint64_t offset)
{
    uint8_t header[FAT_HEADER_SIZE];
    struct region body;
    struct fat_binary found = {.member = scan->member};
    if (!region_read(file, offset, header, sizeof header) ||
        !region_part(file, offset + sizeof header, little_endian(header + 8, 8), &body) ||
        !read_images(body, &(struct code_section){0}, &found) || !found.images.count)
        return 0;
    scan->visitor->visit(&found, scan->visitor->context);
    return sizeof header + body.size;
}

/* The end of the section that was read and holds the offset, or else the offset. */
static uint64_t after_section(const struct scan *scan, struct region file, uint64_t offset)
{
    LIST_EACH (const struct region, section, &scan->sections)
        if (file.start + offset - section->start < section->size)
            return section->start + section->size - file.start;
    return offset;
}

enum binary_result fat_search(struct scan *scan, struct region file)
{
    char chunk[1 << 16];
    for (uint64_t offset = 0; offset + BINARY_MARK_SIZE < file.size;) {
        const size_t size =
            file.size - offset < sizeof chunk ? (size_t)(file.size - offset) : sizeof chunk;
        if (!region_read(file, offset, chunk, size))
            return scan_damaged(scan, "it cannot be read to the end");
        const char *mark = binary_find_mark(chunk, size);
        offset += mark ? (size_t)(mark - chunk) : size - BINARY_MARK_SIZE + 1;
        if (after_section(scan, file, offset) > offset) {
            offset = after_section(scan, file, offset);
        } else if (mark) {
            const uint64_t visited = visit_stray(scan, file, offset);
            offset += visited ? visited : BINARY_MARK_SIZE;
        }
    }
    return BINARY_READ;
}

/* 64-bit little-endian ELF: Linux's objects, programs and libraries, and cubins. */
#include "wrapper/binary/elf.h"

#include <string.h>

enum { SECTION_HEADER_SIZE = 64, NEW_CUBIN_FORMAT = 8 };
enum { TYPE_SYMBOLS = 2, TYPE_NO_BITS = 8 };

bool elf_section(const struct elf *elf, uint64_t index, struct section *section)
{
    uint8_t header[SECTION_HEADER_SIZE];
    if (elf->table > elf->file.size || index > elf->file.size / sizeof header ||
        !region_read(elf->file, elf->table + index * sizeof header, header, sizeof header))
        return false;
    *section = (struct section){.index = index,
                                .name = little_endian(header, 4),
                                .type = little_endian(header + 4, 4),
                                .flags = little_endian(header + 8, 8),
                                .address = little_endian(header + 16, 8),
                                .size = little_endian(header + 32, 8),
                                .link = little_endian(header + 40, 4),
                                .info = little_endian(header + 44, 4)};
    if (section->type == TYPE_NO_BITS ||
        !region_part(elf->file, little_endian(header + 24, 8), section->size, &section->contents))
        section->contents = (struct region){0};
    return true;
}

bool elf_section_is(const struct elf *elf, const struct section *section, const char *wanted)
{
    char name[32];
    region_read_name(elf->names, section->name, name, sizeof name);
    return str_equal(name, wanted);
}

static bool is_supported(const struct elf *elf)
{
    enum { CLASS_64 = 2, LITTLE_ENDIAN_DATA = 1 };
    return memcmp(elf->header, "\177ELF", 4) == 0 && elf->header[4] == CLASS_64 &&
           elf->header[5] == LITTLE_ENDIAN_DATA;
}

static bool open_table(struct elf *elf)
{
    enum { INDEX_ELSEWHERE = 0xffff };
    elf->table = little_endian(elf->header + 40, 8);
    if (!elf->table)
        return true;
    /* With very many sections, the first one holds the counts. */
    struct section first;
    struct section names;
    struct section last;
    const uint64_t short_count = little_endian(elf->header + 60, 2);
    const uint64_t short_index = little_endian(elf->header + 62, 2);
    if (!elf_section(elf, 0, &first) ||
        !elf_section(elf, short_index == INDEX_ELSEWHERE ? first.link : short_index, &names))
        return false;
    elf->count = short_count ? short_count : first.size;
    elf->names = names.contents;
    return elf->names.size && elf_section(elf, elf->count - 1, &last);
}

bool elf_open(struct elf *elf, struct region file)
{
    *elf = (struct elf){.file = file};
    return region_read(file, 0, elf->header, sizeof elf->header) && is_supported(elf) &&
           open_table(elf);
}

/* Each has a format, a kind and two bytes, which in one format give the size of what follows. */
bool elf_next_attribute(struct region records, uint64_t *offset, struct attribute *attribute)
{
    enum { FORMAT_SIZED = 4 };
    uint8_t head[4];
    if (!region_read(records, *offset, head, sizeof head))
        return false;
    *attribute = (struct attribute){head[1], head[2], *offset + sizeof head};
    *offset = attribute->value_at + (head[0] == FORMAT_SIZED ? little_endian(head + 2, 2) : 0);
    return true;
}

/* Since cubin format 8, a record in this section marks code for one chip only. */
static bool says_specific(struct region records)
{
    enum { ATTRIBUTE_SPECIFIC = 9 };
    struct attribute attribute;
    for (uint64_t offset = 0; elf_next_attribute(records, &offset, &attribute);)
        if (attribute.kind == ATTRIBUTE_SPECIFIC)
            return attribute.small_value != 0;
    return false;
}

/* The 16-bit fields of the note that format 8 brought: a version, the virtual architecture, more.
 */
static struct region cuda_note(const struct elf *elf, struct section *section)
{
    enum { TYPE_NOTE = 7, SECTIONS_LOOKED_AT = 32, NOTE_CUDA = 1000, FIELDS_AT = 24 };
    uint8_t header[FIELDS_AT];
    struct region fields;
    for (uint64_t i = 0; i < elf->count && i < SECTIONS_LOOKED_AT && elf_section(elf, i, section);
         i++)
        if (section->type == TYPE_NOTE &&
            region_read(section->contents, 0, header, sizeof header) &&
            little_endian(header + 8, 4) == NOTE_CUDA &&
            region_part(section->contents, FIELDS_AT, section->size - FIELDS_AT, &fields))
            return fields;
    return (struct region){0};
}

/* Since CUDA 13 the note has this name, and the toolkit's version: 130 for 13.0. Else zero. */
static int noted_cuda_major(const struct elf *elf)
{
    struct section section = {0};
    uint8_t version[2];
    return region_read(cuda_note(elf, &section), 4, version, sizeof version) &&
                   elf_section_is(elf, &section, ".note.nv.cuinfo")
               ? (int)little_endian(version, sizeof version) / 10
               : 0;
}

struct region elf_virtual_arch(const struct elf *elf)
{
    enum { IN_OLD_FLAGS_AT = 50, IN_NOTE_AT = 2 };
    struct section section;
    struct region field;
    const bool found = elf->header[8] < NEW_CUBIN_FORMAT
                           ? region_part(elf->file, IN_OLD_FLAGS_AT, 1, &field)
                           : region_part(cuda_note(elf, &section), IN_NOTE_AT, 1, &field);
    return found ? field : (struct region){0};
}

static bool open_cubin(struct elf *elf, struct cubin *cubin)
{
    enum { TYPE_RELOCATABLE = 1, OLD_FLAG_SPECIFIC = 8, FLAG_LOADED = 2 };
    const uint8_t *header = elf->header;
    struct region segments;
    if (!elf_open(elf, elf->file) || little_endian(header + 18, 2) != ELF_MACHINE_CUDA ||
        !region_part(elf->file, little_endian(header + 32, 8),
                     little_endian(header + 54, 2) * little_endian(header + 56, 2), &segments))
        return false;
    const bool is_new = header[8] >= NEW_CUBIN_FORMAT;
    const int number = header[is_new ? 49 : 48];
    *cubin = (struct cubin){
        .arch = {number, !is_new && header[49] & OLD_FLAG_SPECIFIC ? ARCH_SPECIFIC : ARCH_PLAIN},
        .relocatable = little_endian(header + 16, 2) == TYPE_RELOCATABLE,
        .hollow = elf->count > 0,
        /* The old format has the toolkit's version, 120 for 12.0, as its ELF version. */
        .cuda_major = is_new ? (number < 100 ? 13 : 12) : header[20] / 10,
    };
    /* Blackwell has had the new format since CUDA 12.8. */
    if (cubin->cuda_major == 12 && is_new && noted_cuda_major(elf) > 12)
        cubin->cuda_major = noted_cuda_major(elf);
    /* From the end, where the code and the variables are. */
    struct section section;
    for (uint64_t i = elf->count; cubin->hollow && i-- > 0 && elf_section(elf, i, &section);)
        cubin->hollow = !(section.flags & FLAG_LOADED) || !section.size ||
                        elf_section_is(elf, &section, ".nv.shared.reserved.0");
    return true;
}

bool elf_read_cubin(struct region file, struct cubin *cubin)
{
    return open_cubin(&(struct elf){.file = file}, cubin);
}

static enum binary_result scan_cubin(struct scan *scan, struct elf *elf)
{
    struct cubin cubin;
    if (!open_cubin(elf, &cubin))
        return scan_damaged(scan, "the cubin is cut short");
    struct section section;
    for (uint64_t index = 0; index < elf->count && elf_section(elf, index, &section); index++)
        if (elf_section_is(elf, &section, ".nv.compat") && says_specific(section.contents))
            cubin.arch.scope = ARCH_SPECIFIC;
    /* A bare cubin is meant to be loaded, even if it has no kernels. */
    struct fat_binary found = {
        .member = scan->member, .relocatable = cubin.relocatable, .cuda_major = cubin.cuda_major};
    LIST_PUSH(&found.images, (struct image){.code = {CODE_MACHINE, cubin.arch}});
    scan->visitor->visit(&found, scan->visitor->context);
    return BINARY_READ;
}

/* nvcc has the host compiler read tmpxft_00003ace_00000000-6_NAME.cudafe1.cpp. */
static struct landmark landmark_of(uint64_t address, const char *file)
{
    if (str_equal(file, "link.stub"))
        return (struct landmark){address, NULL, true};
    const char *dash = str_starts(file, "tmpxft_") ? strchr(file, '-') : NULL;
    const char *stem = dash && strchr(dash, '_') ? strchr(dash, '_') + 1 : file;
    const char *end = strstr(stem, ".compute_");
    end = end ? end : strstr(stem, ".cudafe1.");
    return (struct landmark){address, end ? str_slice(stem, (size_t)(end - stem)) : NULL, false};
}

/* Each unit's local symbols follow one that names its file. */
static void read_sources(const struct elf *elf, const struct section *symbols, uint64_t index,
                         struct code_section *code)
{
    enum { BATCH = 512, TYPE_SECTION = 3, TYPE_FILE = 4 };
    struct section strings;
    if (!elf_section(elf, symbols->link, &strings))
        return;
    const uint64_t locals = symbols->info;
    uint64_t file_name = 0;
    uint8_t batch[BATCH * ELF_SYMBOL_SIZE];
    for (uint64_t first = 0; first < locals; first += BATCH) {
        const size_t count = locals - first < BATCH ? (size_t)(locals - first) : BATCH;
        if (!region_read(symbols->contents, first * ELF_SYMBOL_SIZE, batch,
                         count * ELF_SYMBOL_SIZE))
            return;
        for (const uint8_t *symbol = batch; symbol < batch + count * ELF_SYMBOL_SIZE;
             symbol += ELF_SYMBOL_SIZE) {
            const int type = symbol[4] & 0xf;
            if (type == TYPE_FILE)
                file_name = little_endian(symbol, 4);
            if (type == TYPE_FILE || type == TYPE_SECTION || little_endian(symbol + 6, 2) != index)
                continue;
            char file[256];
            region_read_name(strings.contents, file_name, file, sizeof file);
            LIST_PUSH(&code->landmarks, landmark_of(little_endian(symbol + 8, 8), file));
        }
    }
}

/* The sections that matter to us. A file has one of each at most; a size of zero means none. */
struct contents {
    struct section loadable;
    struct section relocatable;
    struct section wrappers;
    struct section symbols;
};

static bool find_contents(const struct elf *elf, struct contents *contents)
{
    for (uint64_t index = 0; index < elf->count; index++) {
        struct section section;
        char name[32];
        if (!elf_section(elf, index, &section) || section.name >= elf->names.size)
            return false;
        region_read_name(elf->names, section.name, name, sizeof name);
        struct section *place = section.type == TYPE_SYMBOLS          ? &contents->symbols
                                : str_equal(name, ".nv_fatbin")       ? &contents->loadable
                                : str_equal(name, "__nv_relfatbin")   ? &contents->relocatable
                                : str_equal(name, ".nvFatBinSegment") ? &contents->wrappers
                                                                      : NULL;
        /* A file of debugging information lists the sections and leaves their contents out. */
        if (place && section.type != TYPE_NO_BITS)
            *place = section;
    }
    return true;
}

static enum binary_result scan_section(struct scan *scan, const struct elf *elf,
                                       const struct contents *contents,
                                       const struct section *section)
{
    if (!section->size)
        return BINARY_READ;
    if (!section->contents.size)
        return scan_damaged(scan, "the device code is missing from the file");
    struct code_section code = {.contents = section->contents,
                                .address = section->address,
                                .relocatable = section == &contents->relocatable,
                                .file_has_relocatable = contents->relocatable.size > 0};
    if (!code.relocatable)
        fat_read_wrappers(contents->wrappers.contents, &code);
    if (scan->visitor->wants_sources && contents->symbols.size)
        read_sources(elf, &contents->symbols, section->index, &code);
    return fat_scan(scan, &code);
}

enum binary_result elf_scan(struct scan *scan, struct region file)
{
    struct elf elf = {.file = file};
    if (!region_read(file, 0, elf.header, sizeof elf.header))
        return scan_damaged(scan, "the ELF header is cut short");
    if (little_endian(elf.header + 18, 2) == ELF_MACHINE_CUDA)
        return is_supported(&elf)
                   ? scan_cubin(scan, &elf)
                   : scan_damaged(scan, "it is a 32-bit cubin, which is not supported");
    if (!is_supported(&elf))
        return scan_unknown(scan, file);
    struct contents contents = {0};
    if (!open_table(&elf) || !find_contents(&elf, &contents))
        return scan_damaged(scan, "the section table is cut short");
    if (!elf.count && scan_unknown(scan, file) == BINARY_DAMAGED)
        return BINARY_DAMAGED;
    if (scan_section(scan, &elf, &contents, &contents.loadable) == BINARY_DAMAGED)
        return BINARY_DAMAGED;
    return scan_section(scan, &elf, &contents, &contents.relocatable);
}

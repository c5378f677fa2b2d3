#include "wrapper/binary/cut_short.h"

enum { ELF_HEADER = 64, FAT_HEADER = 16 };

static uint64_t number_at(const struct text *file, size_t offset, size_t size)
{
    uint64_t number = 0;
    while (size--)
        number = number << 8 | (uint8_t)file->data[offset + size];
    return number;
}

/* The header has the table's offset at one place, and its entries' size and count at another. */
static bool lacks_elf_table(const struct text *file, size_t offset_at, size_t sizes_at)
{
    const uint64_t offset = number_at(file, offset_at, 8);
    const uint64_t size = number_at(file, sizes_at, 2) * number_at(file, sizes_at + 2, 2);
    return offset > file->size || size > file->size - offset;
}

bool binary_is_cut_short(const struct text *file)
{
    enum { SEGMENTS_AT = 32, SECTIONS_AT = 40, SEGMENT_SIZES_AT = 54, SECTION_SIZES_AT = 58 };
    enum { FAT_CONTENTS_SIZE_AT = 8 };
    if (str_starts(text_string(file), "\177ELF\2\1"))
        return file->size < ELF_HEADER || lacks_elf_table(file, SEGMENTS_AT, SEGMENT_SIZES_AT) ||
               lacks_elf_table(file, SECTIONS_AT, SECTION_SIZES_AT);
    if (str_starts(text_string(file), "\x50\xed\x55\xba"))
        return file->size < FAT_HEADER ||
               number_at(file, FAT_CONTENTS_SIZE_AT, 8) > file->size - FAT_HEADER;
    return false;
}

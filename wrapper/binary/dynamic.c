#include "wrapper/binary/dynamic.h"

#include "wrapper/binary/elf.h"

enum { TYPE_DYNAMIC = 6, ENTRY_SIZE = 16, MOST_ENTRIES = 4096, LONGEST_TEXT = 1 << 13 };
enum dynamic_tag { TAG_END = 0, TAG_NEEDED = 1, TAG_RPATH = 15, TAG_RUNPATH = 29 };

static void read_entries(struct region entries, struct region strings, struct dynamic_needs *needs)
{
    uint8_t entry[ENTRY_SIZE];
    for (uint64_t i = 0;
         i < MOST_ENTRIES && region_read(entries, i * ENTRY_SIZE, entry, sizeof entry); i++) {
        const uint64_t tag = little_endian(entry, 8);
        if (tag == TAG_END)
            return;
        if (tag != TAG_NEEDED && tag != TAG_RPATH && tag != TAG_RUNPATH)
            continue;
        char text[LONGEST_TEXT];
        region_read_name(strings, little_endian(entry + 8, 8), text, sizeof text);
        if (tag == TAG_NEEDED)
            words_add(&needs->libraries, str_copy(text));
        else
            *(tag == TAG_RPATH ? &needs->old_run_path : &needs->run_path) = str_copy(text);
    }
}

struct dynamic_needs dynamic_needs_read(FILE *stream, uint64_t size)
{
    struct elf elf;
    if (!elf_open(&elf, (struct region){.stream = stream, .size = size}))
        return (struct dynamic_needs){0};
    struct dynamic_needs needs = {.machine = little_endian(elf.header + 18, 2)};
    bool was_read = false;
    struct section section;
    struct section strings;
    for (uint64_t i = 0; i < elf.count && elf_section(&elf, i, &section); i++) {
        needs.is_program |= elf_section_is(&elf, &section, ".interp");
        if (section.type == TYPE_DYNAMIC && !was_read &&
            elf_section(&elf, section.link, &strings)) {
            read_entries(section.contents, strings.contents, &needs);
            was_read = true;
        }
    }
    return needs;
}

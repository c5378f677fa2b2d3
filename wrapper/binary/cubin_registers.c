#include "wrapper/binary/cubin_registers.h"

#include "wrapper/base/map.h"
#include "wrapper/binary/elf.h"

#include <string.h>

enum { NAME_LIMIT = 1 << 16, ATTRIBUTE_REGISTER_LIMIT = 0x1b, ATTRIBUTE_REGISTER_COUNT = 0x2f };

static bool find_section(const struct elf *elf, const char *name, struct section *section)
{
    for (uint64_t index = 0; index < elf->count && elf_section(elf, index, section); index++)
        if (elf_section_is(elf, section, name))
            return true;
    return false;
}

struct register_counts cubin_registers_above(const struct text *cubin, unsigned floor)
{
    struct register_counts counts = {0};
    struct elf elf;
    struct section info;
    struct section symbols;
    struct section names;
    if (!elf_open(&elf, region_of_text(cubin)) || !find_section(&elf, ".nv.info", &info) ||
        !find_section(&elf, ".symtab", &symbols) || !elf_section(&elf, symbols.link, &names))
        return counts;
    char *name = mem_alloc(NAME_LIMIT);
    struct attribute attribute;
    for (uint64_t offset = 0; elf_next_attribute(info.contents, &offset, &attribute);) {
        uint8_t value[8]; /* the function's symbol, and its count */
        uint8_t name_at[4];
        if (attribute.kind == ATTRIBUTE_REGISTER_COUNT &&
            region_read(info.contents, attribute.value_at, value, sizeof value) &&
            little_endian(value + 4, 4) > floor &&
            region_read(symbols.contents, little_endian(value, 4) * ELF_SYMBOL_SIZE, name_at,
                        sizeof name_at)) {
            region_read_name(names.contents, little_endian(name_at, 4), name, NAME_LIMIT);
            LIST_PUSH(&counts, (struct register_count){str_format("%s", name),
                                                       (unsigned)little_endian(value + 4, 4)});
        }
    }
    return counts;
}

static void lift_limit(struct text *cubin, struct region records)
{
    enum { NO_LIMIT = 255, SMALL_VALUE_SIZE = 2 };
    struct attribute attribute;
    for (uint64_t offset = 0; elf_next_attribute(records, &offset, &attribute);)
        if (attribute.kind == ATTRIBUTE_REGISTER_LIMIT)
            ((uint8_t *)cubin->data)[records.start + attribute.value_at - SMALL_VALUE_SIZE] =
                NO_LIMIT;
}

void cubin_lift_register_limits(struct text *cubin, const struct words *kernels)
{
    static const char infix[] = ".info.";
    struct elf elf;
    if (!elf_open(&elf, region_of_text(cubin)))
        return;
    struct map wanted = {0};
    WORDS_EACH (kernel, kernels)
        (void)map_number(&wanted, 0, *kernel);
    const size_t count = wanted.count;
    char *name = mem_alloc(NAME_LIMIT);
    struct section section;
    /* From sm_100 on, .nv.merc.nv.info.KERNEL repeats .nv.info.KERNEL. */
    for (uint64_t index = 0; index < elf.count && elf_section(&elf, index, &section); index++) {
        region_read_name(elf.names, section.name, name, NAME_LIMIT);
        const char *found = strstr(name, infix);
        if (found && map_number(&wanted, 0, found + strlen(infix)) < count)
            lift_limit(cubin, section.contents);
    }
}

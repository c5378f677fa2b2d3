/* Gives machine code for Volta or later Pascal's scheduling, which differs only in having no YIELD
 * instructions. */
#ifndef NVCC_SAFE_NVRTC_YIELDS_H
#define NVCC_SAFE_NVRTC_YIELDS_H

#include <elf.h>
#include <string.h>

static void remove_yields_in(unsigned char *code, size_t size)
{
    enum { INSTRUCTION_SIZE = 16, YIELD = 0x946, NOP_LOW_BYTE = 0x18, OPCODE_BITS = 0xfff };
    for (; size >= INSTRUCTION_SIZE; code += INSTRUCTION_SIZE, size -= INSTRUCTION_SIZE) {
        if (((code[0] | code[1] << 8) & OPCODE_BITS) != YIELD)
            continue;
        code[0] = NOP_LOW_BYTE;
        /* Bits 87 to 90 hold a predicate that NOP does not have. */
        code[10] &= 0x7f;
        code[11] &= 0xf8;
    }
}

static void remove_yields(char *cubin, size_t size)
{
    Elf64_Ehdr header;
    Elf64_Shdr section;
    if (size < sizeof header || memcmp(cubin, ELFMAG, SELFMAG) != 0)
        return;
    memcpy(&header, cubin, sizeof header);
    if (header.e_shoff > size || header.e_shnum > (size - header.e_shoff) / sizeof section)
        return;
    for (size_t i = 0; i < header.e_shnum; i++) {
        memcpy(&section, cubin + header.e_shoff + i * sizeof section, sizeof section);
        if (section.sh_type == SHT_PROGBITS && (section.sh_flags & SHF_EXECINSTR) &&
            section.sh_offset <= size && section.sh_size <= size - section.sh_offset)
            remove_yields_in((unsigned char *)cubin + section.sh_offset, section.sh_size);
    }
}

#endif

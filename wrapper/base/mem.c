#include "wrapper/base/mem.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Each allocation is a malloc block of its own, so that sanitizers see every overrun. */
struct block {
    _Alignas(max_align_t) struct block *older;
    struct block *newer;
    uint64_t serial;
};

static struct block *newest;
static uint64_t last_serial;

/*
 * Short strings are packed into shared blocks, which saves a third of a call's page faults, and a
 * list starts with room for a few bytes. Under the address sanitizer each gets its exact size.
 */
#ifdef __SANITIZE_ADDRESS__
enum { PACKED_LIMIT = 0, LEAST_ROOM = 0 };
#else
enum { PACKED_LIMIT = 512, LEAST_ROOM = 24 };
#endif
enum { PACK_SIZE = 8192 };
static char *strings;
static size_t strings_left;

static _Noreturn void out_of_memory(void)
{
    (void)fputs("nvcc-safe: error: out of memory\n", stderr);
    exit(EXIT_FAILURE);
}

void *mem_alloc(size_t size)
{
    struct block *block = size < SIZE_MAX / 2 ? calloc(1, sizeof *block + size) : NULL;
    if (!block)
        out_of_memory();
    *block = (struct block){.older = newest, .serial = ++last_serial};
    if (newest)
        newest->newer = block;
    newest = block;
    return block + 1;
}

char *mem_string(size_t size)
{
    if (size + 1 > PACKED_LIMIT)
        return mem_alloc(size + 1);
    if (size >= strings_left) {
        strings = mem_alloc(PACK_SIZE);
        strings_left = PACK_SIZE;
    }
    strings_left -= size + 1;
    return strings + strings_left;
}

void *mem_copy(const void *data, size_t size)
{
    void *copy = mem_alloc(size);
    if (size)
        memcpy(copy, data, size);
    return copy;
}

void *mem_reserve(void *items, size_t *room, size_t count, size_t item_size)
{
    if (items && count <= *room)
        return items;
    if (count > SIZE_MAX / 8 / item_size)
        out_of_memory();
    const size_t ample = *room ? 2 * *room : LEAST_ROOM / item_size;
    *room = count > ample ? count : ample;
    if (!items)
        return mem_alloc(*room * item_size);

    struct block *block = realloc((struct block *)items - 1, sizeof *block + *room * item_size);
    if (!block)
        out_of_memory();
    if (block->older)
        block->older->newer = block;
    if (block->newer)
        block->newer->older = block;
    else
        newest = block;
    return block + 1;
}

struct mem_mark mem_mark(void)
{
    return (struct mem_mark){last_serial, strings, strings_left};
}

void mem_release(struct mem_mark mark)
{
    strings = mark.strings;
    strings_left = mark.strings_left;
    while (newest && newest->serial > mark.serial) {
        struct block *older = newest->older;
        free(newest);
        newest = older;
    }
    if (newest)
        newest->newer = NULL;
}

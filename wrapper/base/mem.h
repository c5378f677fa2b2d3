/*
 * The one memory convention: everything comes from an arena that lasts as long as the process, so
 * no function frees what it is given or returns. A loop over unbounded input brackets its body
 * with mem_mark() and mem_release(). Running out of memory ends the process with a message.
 */
#ifndef NVCC_SAFE_MEM_H
#define NVCC_SAFE_MEM_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

struct mem_mark {
    uint64_t serial;
    char *strings;
    size_t strings_left;
};

/* Zeroed memory. */
void *mem_alloc(size_t size) __attribute__((returns_nonnull));
void *mem_copy(const void *data, size_t size) __attribute__((returns_nonnull));

/* Room for a string that will never grow, and its NUL. Not zeroed. */
char *mem_string(size_t size) __attribute__((returns_nonnull));

/*
 * Returns `items`, moved if necessary so that it holds `count` items. For mem_release(), it still
 * counts as allocated at its first time.
 */
void *mem_reserve(void *items, size_t *room, size_t count, size_t item_size)
    __attribute__((returns_nonnull));

struct mem_mark mem_mark(void);
/* Frees all that was first allocated after the mark. */
void mem_release(struct mem_mark mark);

/* A growable array. All zeros is the empty list. A copy shares the items: grow only one of them. */
#define LIST(type)                                                                                 \
    {                                                                                              \
        type *at;                                                                                  \
        size_t count;                                                                              \
        size_t room;                                                                               \
    }

#define LIST_PUSH(list, ...)                                                                       \
    ((list)->at = mem_reserve((list)->at, &(list)->room, (list)->count + 1, sizeof *(list)->at),   \
     (list)->at[(list)->count] = (__VA_ARGS__), (void)(list)->count++)

/* The initialiser of a list with items of its own. */
#define LIST_COPY(list)                                                                            \
    {                                                                                              \
        mem_copy((list)->at, (list)->count * sizeof *(list)->at), (list)->count, (list)->count     \
    }

#define LIST_EACH(type, item, list)                                                                \
    for (type *item = (list)->at; item && item < (list)->at + (list)->count; item++)

#endif

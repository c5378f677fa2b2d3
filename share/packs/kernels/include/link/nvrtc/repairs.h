/* What the last compile of each repaired program left to hand back. Any thread may use the list.
 * An entry is read without the lock, as NVRTC allows no compile of a program while it is read. */
#ifndef NVCC_SAFE_NVRTC_REPAIRS_H
#define NVCC_SAFE_NVRTC_REPAIRS_H

#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>

struct repair {
    struct repair *next;
    const void *program;
    char *ptx;   /* in place of NVRTC's own, or NULL */
    char *cubin; /* likewise */
    size_t cubin_size;
    bool lacks_cubin; /* it asked for machine code, and only PTX could be made */
};

static struct repair *repairs;
static pthread_mutex_t repairs_lock = PTHREAD_MUTEX_INITIALIZER;

static void repair_free(const struct repair *repair)
{
    free(repair->ptx);
    free(repair->cubin);
}

static struct repair **link_to(const void *program)
{
    struct repair **link = &repairs;
    while (*link && (*link)->program != program)
        link = &(*link)->next;
    return link;
}

/* All zeros for a program that needed no repair. */
static struct repair repair_of(const void *program)
{
    (void)pthread_mutex_lock(&repairs_lock);
    const struct repair *found = *link_to(program);
    const struct repair repair = found ? *found : (struct repair){0};
    (void)pthread_mutex_unlock(&repairs_lock);
    return repair;
}

static void repair_forget(const void *program)
{
    (void)pthread_mutex_lock(&repairs_lock);
    struct repair **link = link_to(program);
    struct repair *found = *link;
    if (found)
        *link = found->next;
    (void)pthread_mutex_unlock(&repairs_lock);
    if (found)
        repair_free(found);
    free(found);
}

/* Takes over its memory. Returns false if memory ran out. */
static bool repair_keep(struct repair repair)
{
    if (!repair.ptx && !repair.cubin && !repair.lacks_cubin)
        return true;
    struct repair *kept = malloc(sizeof *kept);
    if (!kept) {
        repair_free(&repair);
        return false;
    }
    (void)pthread_mutex_lock(&repairs_lock);
    repair.next = repairs;
    *kept = repair;
    repairs = kept;
    (void)pthread_mutex_unlock(&repairs_lock);
    return true;
}

#endif

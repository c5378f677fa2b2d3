/*
 * Finds capacity for parallel work: make's job server, or idle cores. One implementation per
 * platform.
 */
#ifndef NVCC_SAFE_JOBS_H
#define NVCC_SAFE_JOBS_H

#include <stdint.h>

struct job_room {
    const char *server; /* for job_slot_take(), or NULL if make has none */
    int cores;          /* with a server, all that we may use; without, the idle ones and our own */
    uint64_t free_memory;
};

/* `cores` is 1 under make -j1, or if make has a server that cannot be reached. */
struct job_room job_room(void);

/* What the stages of one call share. */
struct job_slots {
    int count;          /* how many may run at once; 0 for no limit */
    const char *server; /* if not NULL, all but one of them take a slot of make's as well */
};

/* None takes a slot while a more urgent one waits. */
enum job_urgency {
    JOB_FIRST,
    JOB_COURTEOUS, /* it also leaves a moment for one that starts as the slot's last holder ends */
    JOB_NEXT,
    JOB_LAST,
};

/* Waits its turn among the processes that name the same file. It returns early on an interrupt. */
void job_slot_take(const struct job_slots *slots, const char *file, enum job_urgency urgency);
void job_slot_give_back(void);

#endif

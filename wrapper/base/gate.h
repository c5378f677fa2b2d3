/*
 * A lock that lets a compile that ran out of memory run alone. Every compile of this user on this
 * machine takes it. Each wait has a time limit, a process that dies releases it, and if the lock is
 * unavailable, nobody waits. One implementation per platform.
 */
#ifndef NVCC_SAFE_GATE_H
#define NVCC_SAFE_GATE_H

#include <stdbool.h>

enum gate_company {
    GATE_SHARED, /* waits while somebody runs alone, or is waiting to */
    GATE_ALONE,  /* blocks new compiles, and waits for running ones to finish */
};

/*
 * Leaves first, if inside. Returns false if it entered without getting the access that was asked
 * for.
 */
bool gate_enter(enum gate_company company, int patience_seconds);
void gate_leave(void);

#endif

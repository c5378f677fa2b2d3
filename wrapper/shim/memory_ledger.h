/*
 * The stages that run or wait on this machine, and the decisions about their memory. It touches no
 * file and no clock. The oldest running stage is never held or stopped, so a build always goes on.
 */
#ifndef NVCC_SAFE_MEMORY_LEDGER_H
#define NVCC_SAFE_MEMORY_LEDGER_H

#include "wrapper/base/machine.h"
#include "wrapper/base/mem.h"
#include "wrapper/base/text.h"

enum ledger_state {
    LEDGER_WAITING,
    LEDGER_RUNNING,
    LEDGER_STOPPABLE, /* running, and it can be started again from the beginning */
    LEDGER_FINISHED,  /* one row for each family, whose `used_kb` is their recent peak */
};

/* The file holds these rows as they are in memory. */
struct ledger_row {
    uint64_t owner;
    uint64_t group;    /* stages under the same memory limit */
    uint64_t family;   /* the stages of one kind in one build */
    uint64_t since_us; /* when it began to wait, or to run */
    uint64_t seen_us;  /* a row that is not kept fresh belongs to a dead or suspended process */
    uint32_t state;
    uint32_t known_kb; /* what this unit's stage needed before, or 0 */
    uint32_t guess_kb; /* by the size of its input */
    uint32_t used_kb;
};

struct ledger LIST(struct ledger_row);

/* Leaves out rows that are stale, or make no sense. */
struct ledger ledger_parse(const struct text *bytes, uint64_t now_us);
/* Adds the row, or replaces that of its owner. */
void ledger_put(struct ledger *ledger, const struct ledger_row *row);
/* Removes the row. A peak other than 0 is what the rest of its family is expected to need. */
void ledger_finish(struct ledger *ledger, const struct ledger_row *row, uint32_t peak_kb);

/* The other stages of the row's group that are running. */
size_t ledger_count_running(const struct ledger *ledger, const struct ledger_row *row);
/* When the last of them started, or 0. */
uint64_t ledger_latest_start(const struct ledger *ledger, const struct ledger_row *row);
/* The peak that the stage is likely to reach. */
int64_t ledger_need_kb(const struct ledger *ledger, const struct ledger_row *row);

/* Whether it fits beside what the running stages are still likely to take. */
bool ledger_admits(const struct ledger *ledger, const struct ledger_row *row,
                   struct free_memory memory);
/* Whether memory is running out, and stopping the younger stages would not be enough. */
bool ledger_evicts(const struct ledger *ledger, const struct ledger_row *row,
                   struct free_memory memory);
/* How long the running stages could grow before memory is short. */
int ledger_pause_ms(const struct ledger *ledger, const struct ledger_row *row,
                    struct free_memory memory);

#endif

#include "wrapper/shim/memory_ledger.h"

#include <string.h>

enum { SECOND_US = 1000000, MOST_ROWS = 4096 };

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static int64_t within(int64_t least, int64_t value, int64_t most)
{
    return value > most ? most : larger(least, value);
}

struct ledger ledger_parse(const struct text *bytes, uint64_t now_us)
{
    const uint64_t fresh_us = 5 * SECOND_US;
    const uint64_t remembered_us = 600 * SECOND_US;
    struct ledger ledger = {0};
    struct ledger_row row;
    for (size_t at = 0; at + sizeof row <= bytes->size && ledger.count < MOST_ROWS;
         at += sizeof row) {
        memcpy(&row, bytes->data + at, sizeof row);
        if (row.seen_us && row.state <= LEDGER_FINISHED && row.seen_us <= now_us &&
            row.since_us <= row.seen_us &&
            now_us - row.seen_us < (row.state == LEDGER_FINISHED ? remembered_us : fresh_us))
            LIST_PUSH(&ledger, row);
    }
    return ledger;
}

static void remove_row_of(struct ledger *ledger, uint64_t owner)
{
    for (size_t i = ledger->count; i-- > 0;)
        if (ledger->at[i].owner == owner)
            ledger->at[i] = ledger->at[--ledger->count];
}

void ledger_put(struct ledger *ledger, const struct ledger_row *row)
{
    remove_row_of(ledger, row->owner);
    LIST_PUSH(ledger, *row);
}

static uint32_t peak_of_family(const struct ledger *ledger, uint64_t family)
{
    LIST_EACH (const struct ledger_row, other, ledger)
        if (other->state == LEDGER_FINISHED && other->family == family)
            return other->used_kb;
    return 0;
}

void ledger_finish(struct ledger *ledger, const struct ledger_row *row, uint32_t peak_kb)
{
    remove_row_of(ledger, row->owner);
    /* A large unit counts at once, and is forgotten over the next few small ones. */
    const int64_t blend = ((int64_t)peak_of_family(ledger, row->family) + peak_kb) / 2;
    if (peak_kb)
        ledger_put(ledger, &(struct ledger_row){.owner = row->family,
                                                .family = row->family,
                                                .seen_us = row->seen_us,
                                                .state = LEDGER_FINISHED,
                                                .used_kb = (uint32_t)larger(blend, peak_kb)});
}

static bool is_neighbour(const struct ledger_row *other, const struct ledger_row *row)
{
    return other->group == row->group && other->owner != row->owner;
}

static bool runs_beside(const struct ledger_row *other, const struct ledger_row *row)
{
    return is_neighbour(other, row) &&
           (other->state == LEDGER_RUNNING || other->state == LEDGER_STOPPABLE);
}

static bool is_older(const struct ledger_row *a, const struct ledger_row *b)
{
    return a->since_us != b->since_us ? a->since_us < b->since_us : a->owner < b->owner;
}

size_t ledger_count_running(const struct ledger *ledger, const struct ledger_row *row)
{
    size_t count = 0;
    LIST_EACH (const struct ledger_row, other, ledger)
        count += runs_beside(other, row);
    return count;
}

uint64_t ledger_latest_start(const struct ledger *ledger, const struct ledger_row *row)
{
    uint64_t latest = 0;
    LIST_EACH (const struct ledger_row, other, ledger)
        if (runs_beside(other, row) && other->since_us > latest)
            latest = other->since_us;
    return latest;
}

int64_t ledger_need_kb(const struct ledger *ledger, const struct ledger_row *row)
{
    int64_t need = row->known_kb ? row->known_kb : peak_of_family(ledger, row->family);
    if (need)
        return row->used_kb > need ? (int64_t)row->used_kb * 5 / 4 : need;
    /* None of its kind has finished, so those that run are still growing. */
    need = row->guess_kb;
    LIST_EACH (const struct ledger_row, other, ledger)
        if (other->family == row->family && other->used_kb > other->guess_kb)
            need = larger(need, (int64_t)other->used_kb * 3 / 2);
    return need;
}

/* What is left for everything else, and for growth between two looks. */
static int64_t reserve_kb(struct free_memory memory)
{
    return within(32 << 10, memory.total_kb / 20, 2 << 20);
}

bool ledger_admits(const struct ledger *ledger, const struct ledger_row *row,
                   struct free_memory memory)
{
    const uint64_t long_wait_us = 30 * SECOND_US;
    int64_t wanted = ledger_need_kb(ledger, row) + reserve_kb(memory);
    bool alone = true;
    LIST_EACH (const struct ledger_row, other, ledger) {
        /* Small stages may pass a large one that waits, but not for ever. */
        const bool comes_first = is_neighbour(other, row) && other->state == LEDGER_WAITING &&
                                 is_older(other, row) &&
                                 other->seen_us - other->since_us > long_wait_us;
        if (comes_first || runs_beside(other, row)) {
            wanted += larger(0, ledger_need_kb(ledger, other) - other->used_kb);
            alone = false;
        }
    }
    return alone || !memory.total_kb || wanted <= memory.free_kb;
}

bool ledger_evicts(const struct ledger *ledger, const struct ledger_row *row,
                   struct free_memory memory)
{
    int64_t free_kb = memory.free_kb;
    bool has_older = false;
    LIST_EACH (const struct ledger_row, other, ledger) {
        if (runs_beside(other, row) && is_older(other, row))
            has_older = true;
        else if (runs_beside(other, row) && other->state == LEDGER_STOPPABLE)
            free_kb += other->used_kb;
    }
    return row->state == LEDGER_STOPPABLE && has_older && memory.total_kb &&
           free_kb < reserve_kb(memory);
}

int ledger_pause_ms(const struct ledger *ledger, const struct ledger_row *row,
                    struct free_memory memory)
{
    /* A compiler takes less than a gigabyte more each second. */
    enum { GROWTH_KB_PER_MS = 1 << 10, SHORTEST_MS = 10, LONGEST_MS = 500 };
    const int64_t others = (int64_t)ledger_count_running(ledger, row);
    if (!others || !memory.total_kb)
        return LONGEST_MS;
    const int64_t spare_kb = memory.free_kb - reserve_kb(memory);
    return (int)within(SHORTEST_MS, spare_kb / (others + 1) / GROWTH_KB_PER_MS, LONGEST_MS);
}

#include "wrapper/shim/memory_turn.h"

#include "wrapper/base/board.h"
#include "wrapper/base/file.h"
#include "wrapper/base/system.h"

#include <inttypes.h>

/* Fitted to a small unit and a Thrust unit. Stages with no row need too little to count. */
static const struct {
    const char *input; /* how the name of its input ends */
    uint32_t base_kb;
    uint32_t per_input_byte;
} guesses[STAGE_KIND_COUNT] = {
    [STAGE_PREPROCESS] = {NULL, 64 << 10, 0},
    [STAGE_CUDAFE] = {".ii", 130 << 10, 50},
    [STAGE_CICC] = {".ii", 50 << 10, 50},
    [STAGE_PTXAS] = {".ptx", 24 << 10, 150},
    [STAGE_HOST] = {".cudafe1.cpp", 32 << 10, 32},
    [STAGE_NVLINK] = {NULL, 32 << 10, 0},
    [STAGE_LINK] = {NULL, 32 << 10, 0},
};

static uint32_t bounded(uint64_t kb)
{
    return kb > UINT32_MAX ? UINT32_MAX : (uint32_t)kb;
}

const char *memory_needs_print(const struct memory_needs *needs)
{
    struct text text = {0};
    text_format(&text, "%" PRIu32, needs->build);
    for (size_t kind = 0; kind < STAGE_KIND_COUNT; kind++)
        text_format(&text, " %" PRIu32, needs->peak_kb[kind]);
    return text_string(&text);
}

struct memory_needs memory_needs_parse(const char *printed)
{
    struct memory_needs needs = {0};
    const struct words words = words_split(printed, " ");
    for (size_t i = 0; i < words.count && i <= STAGE_KIND_COUNT; i++) {
        int64_t number = 0;
        if (str_to_number(words.at[i], &number) && number > 0)
            *(i ? &needs.peak_kb[i - 1] : &needs.build) = bounded((uint64_t)number);
    }
    return needs;
}

struct memory_turn memory_turn_of(const struct words *argv, struct stage stage)
{
    const char *printed = system_env(MEMORY_NEEDS_VARIABLE);
    if (!printed || !guesses[stage.kind].base_kb)
        return (struct memory_turn){0};
    const struct memory_needs needs = memory_needs_parse(printed);
    const char *ending = guesses[stage.kind].input;
    struct file_info input = {0};
    WORDS_EACH (word, argv)
        if (ending && str_ends(*word, ending))
            input = file_info(*word);
    const uint64_t family = (uint64_t)needs.build << 8 | stage.kind;
    return (struct memory_turn){
        .counted = true,
        /* Only a regular file is sure to be there for a second reading. */
        .can_restart = input.kind == FILE_REGULAR,
        .row = {.owner = hash_string(HASH_START, str_format("%" PRId64 " %" PRId64, system_pid(),
                                                            system_clock_us())),
                .group = machine_memory_group(),
                .family = family,
                .known_kb = needs.peak_kb[stage.kind],
                .guess_kb = bounded(guesses[stage.kind].base_kb +
                                    input.size / 1024 * guesses[stage.kind].per_input_byte)}};
}

/* If the board cannot be used, the stage takes no further part. */
static bool take_ledger(struct memory_turn *turn, struct ledger *ledger)
{
    struct text bytes = {0};
    if (!turn->counted || !(turn->counted = board_take(&bytes)))
        return false;
    turn->row.seen_us = (uint64_t)system_clock_us();
    *ledger = ledger_parse(&bytes, turn->row.seen_us);
    return true;
}

static void put_ledger_back(const struct ledger *ledger)
{
    board_put_back(ledger->at, ledger->count * sizeof *ledger->at);
}

/* A stage that is alone has no use for the figures, which take time to read. */
static struct free_memory memory_beside(const struct ledger *ledger, const struct ledger_row *row)
{
    LIST_EACH (const struct ledger_row, other, ledger)
        if (other->state != LEDGER_FINISHED && other->group == row->group &&
            other->owner != row->owner)
            return machine_free_memory();
    return (struct free_memory){0};
}

static bool try_to_start(struct memory_turn *turn, uint64_t patience_us)
{
    struct ledger_row *row = &turn->row;
    struct ledger ledger;
    if (!take_ledger(turn, &ledger))
        return true;
    const struct free_memory memory = memory_beside(&ledger, row);
    const bool fits = ledger_admits(&ledger, row, memory);
    const uint64_t progress_us = ledger_latest_start(&ledger, row);
    const bool gives_up =
        row->seen_us - (progress_us > row->since_us ? progress_us : row->since_us) >= patience_us;
    if (fits || gives_up) {
        turn->can_restart &= fits;
        row->state = turn->can_restart ? LEDGER_STOPPABLE : LEDGER_RUNNING;
        row->since_us = row->seen_us;
        turn->pause_ms = ledger_pause_ms(&ledger, row, memory);
    }
    ledger_put(&ledger, row);
    put_ledger_back(&ledger);
    return fits || gives_up;
}

void memory_turn_wait(struct memory_turn *turn, int patience_seconds)
{
    enum { POLL_MS = 40 };
    turn->evicted = false;
    turn->can_restart &= patience_seconds > 0;
    turn->row.state = LEDGER_WAITING;
    turn->row.used_kb = 0;
    turn->row.since_us = (uint64_t)system_clock_us();
    for (bool starts = false; !starts && !process_interrupted();) {
        const struct mem_mark mark = mem_mark();
        starts = try_to_start(turn, (uint64_t)patience_seconds * 1000000);
        mem_release(mark);
        turn->held_back |= !starts;
        if (!starts)
            system_sleep_ms(POLL_MS);
    }
}

static int look_at_memory(struct memory_turn *turn)
{
    enum { IDLE_MS = 60000 };
    struct ledger_row *row = &turn->row;
    struct ledger ledger;
    row->used_kb = bounded((uint64_t)machine_descendants_kb());
    if (!take_ledger(turn, &ledger))
        return IDLE_MS;
    row->state = turn->can_restart ? LEDGER_STOPPABLE : LEDGER_RUNNING;
    const struct free_memory memory = memory_beside(&ledger, row);
    ledger_put(&ledger, row);
    put_ledger_back(&ledger);
    if (!ledger_evicts(&ledger, row, memory))
        return ledger_pause_ms(&ledger, row, memory);
    /* It had not reached its peak, and must not start again in the same room. */
    const uint32_t grown_kb = bounded((uint64_t)row->used_kb * 3 / 2);
    const uint32_t need_kb = bounded((uint64_t)ledger_need_kb(&ledger, row));
    row->known_kb = grown_kb > need_kb ? grown_kb : need_kb;
    turn->evicted = turn->held_back = true;
    return 0;
}

int memory_turn_watch(struct memory_turn *turn)
{
    const struct mem_mark mark = mem_mark();
    const int pause_ms = look_at_memory(turn);
    mem_release(mark);
    return pause_ms;
}

void memory_turn_end(struct memory_turn *turn, const struct process_end *end)
{
    struct ledger ledger;
    if (!take_ledger(turn, &ledger))
        return;
    ledger_finish(&ledger, &turn->row,
                  process_succeeded(end) ? bounded((uint64_t)end->peak_kb) : 0);
    put_ledger_back(&ledger);
}

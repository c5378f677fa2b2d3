/* The file that stages share about their memory, and the needs that a call hands down. */
#include "tests/fuzz/fuzz.h"
#include "wrapper/shim/memory_turn.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const struct mem_mark mark = mem_mark();
    const struct text bytes = fuzz_text(data, size);
    (void)memory_needs_parse(text_string(&bytes));
    const struct ledger ledger = ledger_parse(&bytes, 1 << 20);
    const struct free_memory none = {0, 1 << 20};
    bool waits = false;
    bool goes_on = false;
    LIST_EACH (const struct ledger_row, row, &ledger) {
        const bool runs = row->state == LEDGER_RUNNING || row->state == LEDGER_STOPPABLE;
        waits |= runs || row->state == LEDGER_WAITING;
        goes_on |= runs && !ledger_evicts(&ledger, row, none);
        goes_on |= row->state == LEDGER_WAITING && ledger_admits(&ledger, row, none);
        if (ledger_pause_ms(&ledger, row, none) <= 0)
            abort();
    }
    /* With no memory at all, some stage must still go on. */
    if (waits && !goes_on)
        abort();
    mem_release(mark);
    return 0;
}

#include "wrapper/base/helper.h"

#include <string.h>

enum { STATUS_NOT_FOUND = 127, STATUS_SIGNAL_BASE = 128, SIGNAL_COUNT = 64 };

static int limit_ms;
static bool troubled;

void helpers_limit(int seconds)
{
    limit_ms = seconds * 1000;
}

const char *helper_said(const struct output *output)
{
    return str_format("%s%s", output_head(output, STREAM_ERR), output_head(output, STREAM_OUT));
}

bool helper_met_trouble(const struct process_end *end, const struct output *output)
{
    static const char *const complaints[] = {
        "due to signal",           "signal terminated program",
        "No space left on device", "Disk quota exceeded",
        "out of memory",           "Memory allocation failure",
    };
    if (process_succeeded(end))
        return output->truncated;
    if (end->ending == ENDED_NOT_STARTED)
        return end->status != STATUS_NOT_FOUND;
    /* A shell, and so nvcc, reports a child's fatal signal as such a status. */
    const int signal = end->status - STATUS_SIGNAL_BASE;
    if (end->ending != ENDED_EXIT || (signal > 0 && signal <= SIGNAL_COUNT))
        return true;
    for (size_t i = 0; i < COUNT_OF(complaints); i++)
        if (strstr(output_head(output, STREAM_ERR), complaints[i]))
            return true;
    return false;
}

struct process_end helper_run(const struct process *process, struct output *output)
{
    struct process helper = *process;
    helper.streams = STREAMS_CAPTURED;
    const bool is_limited = limit_ms && (!helper.timeout_ms || limit_ms < helper.timeout_ms);
    if (is_limited)
        helper.timeout_ms = limit_ms;
    struct process_end end = process_run(&helper, output);
    /* A helper's own time limit is so long that a second run would exceed it too. */
    const bool is_hopeless = end.ending == ENDED_STOPPED && helper.timeout_ms && !is_limited;
    if (helper_met_trouble(&end, output) && !is_hopeless) {
        output_discard(output);
        end = process_run(&helper, output);
    }
    troubled = troubled || helper_met_trouble(&end, output);
    return end;
}

bool helpers_were_troubled(void)
{
    return troubled;
}

/* No slot of a job server is taken here, so nvcc gets only as many threads as there are idle cores.
 */
#include "wrapper/base/jobs.h"

#include "wrapper/base/system.h"
#include "wrapper/base/windows/win32.h"

#include <string.h>

/* Over a twentieth of a second. The kernel's time includes the idle time. */
static double idle_share(void)
{
    FILETIME before[3];
    FILETIME after[3];
    if (!GetSystemTimes(&before[0], &before[1], &before[2]))
        return 0;
    system_sleep_ms(50);
    if (!GetSystemTimes(&after[0], &after[1], &after[2]))
        return 0;
    const int64_t all = win32_ticks(after[1]) - win32_ticks(before[1]) + win32_ticks(after[2]) -
                        win32_ticks(before[2]);
    return all ? (double)(win32_ticks(after[0]) - win32_ticks(before[0])) / (double)all : 0;
}

struct job_room job_room(void)
{
    const char *flags = system_env("MAKEFLAGS");
    MEMORYSTATUSEX memory = {.dwLength = sizeof memory};
    if ((flags && strstr(flags, "--jobserver-")) || !GlobalMemoryStatusEx(&memory))
        return (struct job_room){.cores = 1};
    const double cores = GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
    return (struct job_room){.cores = (int)(cores * idle_share() + 0.25),
                             .free_memory = memory.ullAvailPhys};
}

void job_slot_take(const struct job_slots *slots, const char *file, enum job_urgency urgency)
{
    (void)slots;
    (void)file;
    (void)urgency;
}

void job_slot_give_back(void)
{
}

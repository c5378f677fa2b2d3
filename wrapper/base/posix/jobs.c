#include "wrapper/base/jobs.h"

#include "wrapper/base/file.h"
#include "wrapper/base/machine.h"
#include "wrapper/base/posix/proc.h"
#include "wrapper/base/process.h"
#include "wrapper/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool is_pipe(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISFIFO(status.st_mode);
}

/*
 * make closes its pipe for a recipe that is not marked as recursive, so our parent processes are
 * searched too. Reopening it also gives a descriptor that we may make non-blocking.
 */
static const char *find_pipe(const char *descriptors)
{
    const struct words ends = words_split(descriptors, ",");
    struct proc_stat stat = {.parent = getpid()};
    for (int depth = 0;
         ends.count == 2 && depth < 8 && stat.parent > 1 && proc_read(stat.parent, &stat);
         depth++) {
        const char *reading = str_format("/proc/%d/fd/%s", (int)stat.pid, ends.at[0]);
        if (is_pipe(reading) &&
            file_same(reading, str_format("/proc/%d/fd/%s", (int)stat.pid, ends.at[1])))
            return reading;
    }
    return NULL;
}

/* The number after the label in a file, or 0. */
static uint64_t number_in(const char *path, const char *label)
{
    struct text content = {0};
    const char *found =
        file_read(path, 1 << 20, &content) ? strstr(text_string(&content), label) : NULL;
    return found ? strtoull(found + strlen(label), NULL, 10) : 0;
}

static int usable_cores(void)
{
    cpu_set_t allowed;
    const int cores = sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
    /* A container's share: a quota and its period, in microseconds. */
    const uint64_t quota = number_in("/sys/fs/cgroup/cpu.max", "");
    const uint64_t period = number_in("/sys/fs/cgroup/cpu.max", " ");
    return quota && period && quota / period < (uint64_t)cores ? (int)(quota / period) : cores;
}

static int idle_cores(int cores)
{
    /* Takes the lowest of a few samples, so that a short-lived process does not count. */
    uint64_t running = UINT64_MAX;
    for (int look = 0; look < 3 && running > 1; look++) {
        system_sleep_ms(look ? 2 : 0);
        const uint64_t now = number_in("/proc/stat", "procs_running ");
        running = now < running ? now : running;
    }
    const long idle = sysconf(_SC_NPROCESSORS_ONLN) - (long)(running ? running - 1 : 0);
    return idle < 1 ? 1 : idle < cores ? (int)idle : cores;
}

struct job_room job_room(void)
{
    const char *named = NULL;
    const struct words flags =
        words_split(system_env("MAKEFLAGS") ? system_env("MAKEFLAGS") : "", " ");
    WORDS_EACH (flag, &flags)
        if (str_starts(*flag, "--jobserver-auth=") || str_starts(*flag, "--jobserver-fds="))
            named = strchr(*flag, '=') + 1;

    const int64_t free_kb = machine_free_memory().free_kb;
    struct job_room room = {.cores = usable_cores(),
                            .free_memory = free_kb > 0 ? (uint64_t)free_kb << 10 : 0};
    const char *fifo = named ? str_after(named, "fifo:") : NULL;
    if (named)
        room.server = fifo ? (is_pipe(fifo) ? fifo : NULL) : find_pipe(named);
    if (!room.server)
        room.cores = named || words_contain(&flags, "-j1") ? 1 : idle_cores(room.cores);
    return room;
}

static struct {
    int own;
    int server;
    bool has_token;
    char token;
} slot = {.own = -1, .server = -1};

/*
 * Bytes of the shared file are locked: one for each urgency, by all who wait with it, and then one
 * for each slot. The locks belong to our descriptor, and so outlast other uses of the file.
 */
enum { FIRST_SLOT = JOB_LAST + 1 };

static struct flock bytes(short type, int first, int count)
{
    return (struct flock){.l_type = type, .l_whence = SEEK_SET, .l_start = first, .l_len = count};
}

/* False only if another process has it: where locks do not work, nobody waits. */
static bool lock(short type, int byte)
{
    struct flock range = bytes(type, byte, 1);
    return fcntl(slot.own, F_OFD_SETLK, &range) == 0 || (errno != EAGAIN && errno != EACCES);
}

static bool others_come_first(enum job_urgency urgency)
{
    struct flock range = bytes(F_WRLCK, JOB_FIRST, (int)urgency);
    return urgency != JOB_FIRST && fcntl(slot.own, F_OFD_GETLK, &range) == 0 &&
           range.l_type != F_UNLCK;
}

static bool try_slots(const struct job_slots *slots)
{
    for (int i = 0; i < slots->count; i++) {
        if (!lock(F_WRLCK, FIRST_SLOT + i))
            continue;
        /* The first is the one that make gave the whole call. */
        if (!i || !slots->server || (slot.has_token = read(slot.server, &slot.token, 1) == 1))
            return true;
        (void)lock(F_UNLCK, FIRST_SLOT + i);
        break;
    }
    return false;
}

static void release_slot(void)
{
    while (slot.has_token && write(slot.server, &slot.token, 1) < 0 && errno == EINTR)
        continue;
    slot.has_token = false;
    struct flock range = bytes(F_UNLCK, FIRST_SLOT, 0);
    (void)fcntl(slot.own, F_OFD_SETLK, &range);
}

static bool try_turn(const struct job_slots *slots, enum job_urgency urgency)
{
    enum { COURTESY_MS = 15 };
    if (others_come_first(urgency) || !try_slots(slots))
        return false;
    if (urgency != JOB_COURTEOUS)
        return true;
    system_sleep_ms(COURTESY_MS);
    if (!others_come_first(urgency))
        return true;
    release_slot();
    return false;
}

void job_slot_take(const struct job_slots *slots, const char *file, enum job_urgency urgency)
{
    enum { POLL_MS = 5 };
    slot.own = open(file, O_RDWR | O_CLOEXEC);
    if (slots->server)
        slot.server = open(slots->server, O_RDWR | O_NONBLOCK | O_CLOEXEC);
    (void)lock(F_RDLCK, (int)urgency);
    while (!process_interrupted() && !try_turn(slots, urgency))
        system_sleep_ms(POLL_MS);
    (void)lock(F_UNLCK, (int)urgency);
}

void job_slot_give_back(void)
{
    release_slot();
    if (slot.own >= 0)
        (void)close(slot.own);
    if (slot.server >= 0)
        (void)close(slot.server);
    slot.own = slot.server = -1;
}

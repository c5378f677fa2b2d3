#include "wrapper/base/gate.h"

#include "wrapper/base/board.h"
#include "wrapper/base/process.h"
#include "wrapper/base/system.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/*
 * Locks on two bytes of one file. Holding the first (the door) stops others from taking the second
 * (the room).
 */
enum place { DOOR, ROOM };

static int gate = -1;

/*
 * In /tmp and not TMPDIR, which differs between builds. One per user, so that nobody can hold up
 * another user's build.
 */
static int open_gate(const char *suffix)
{
    const char *named = system_env("NVCC_SAFE_GATE");
    const char *path = named ? named : str_format("/tmp/.nvcc-safe-%u.gate", (unsigned)geteuid());
    const int fd = open(str_format("%s%s", path, suffix),
                        O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC, 0600);
    struct stat status;
    if (fd < 0 || (fstat(fd, &status) == 0 && status.st_uid == geteuid()))
        return fd;
    (void)close(fd);
    return -1;
}

static bool lock(enum place place, short type, int64_t deadline)
{
    enum { POLL_MS = 25 };
    struct flock range = {.l_type = type, .l_whence = SEEK_SET, .l_start = place, .l_len = 1};
    while (fcntl(gate, F_SETLK, &range) != 0) {
        if ((errno != EAGAIN && errno != EACCES) || system_clock_us() >= deadline ||
            process_interrupted())
            return false;
        system_sleep_ms(POLL_MS);
    }
    return true;
}

bool gate_enter(enum gate_company company, int patience_seconds)
{
    gate_leave();
    gate = open_gate("");
    if (gate < 0)
        return false;
    const int64_t deadline = system_clock_us() + (int64_t)patience_seconds * 1000000;
    const short type = company == GATE_ALONE ? F_WRLCK : F_RDLCK;
    const bool inside = lock(DOOR, type, deadline) && lock(ROOM, type, deadline);
    if (company == GATE_SHARED)
        (void)lock(DOOR, F_UNLCK, deadline);
    return inside;
}

void gate_leave(void)
{
    if (gate >= 0)
        (void)close(gate);
    gate = -1;
}

static int board = -1;
static size_t board_size;

static bool lock_board(short type)
{
    struct flock all = {.l_type = type, .l_whence = SEEK_SET};
    return fcntl(board, F_SETLK, &all) == 0;
}

bool board_take(struct text *content)
{
    /* A process that is suspended while it has the lock must not stop the others. */
    enum { MOST_TRIES = 250, SIZE_LIMIT = 1 << 20 };
    if (board < 0 && (board = open_gate(".memory")) < 0)
        return false;
    for (int tries = 1; !lock_board(F_WRLCK); tries++) {
        if ((errno != EAGAIN && errno != EACCES) || tries == MOST_TRIES)
            return false;
        system_sleep_ms(1);
    }
    char buffer[1 << 12];
    ssize_t size = sizeof buffer;
    for (off_t at = 0; size == sizeof buffer && at < SIZE_LIMIT; at += size)
        if ((size = pread(board, buffer, sizeof buffer, at)) > 0)
            text_add_bytes(content, buffer, (size_t)size);
    board_size = content->size;
    return true;
}

void board_put_back(const void *data, size_t size)
{
    /* Making a file shorter takes far longer than writing zeros over its end. */
    const size_t whole = size > board_size ? size : board_size;
    char *bytes = mem_alloc(whole);
    if (size)
        memcpy(bytes, data, size);
    (void)!pwrite(board, bytes, whole, 0);
    (void)lock_board(F_UNLCK);
}

#include "wrapper/base/gate.h"

#include "wrapper/base/path.h"
#include "wrapper/base/process.h"
#include "wrapper/base/system.h"
#include "wrapper/base/windows/win32.h"

/*
 * Locks on two bytes of one file. Holding the first (the door) stops others from taking the second
 * (the room).
 */
enum place { DOOR, ROOM };

static HANDLE gate;

static bool lock(enum place place, enum gate_company company, int64_t deadline)
{
    enum { POLL_MS = 25 };
    const DWORD flags =
        LOCKFILE_FAIL_IMMEDIATELY | (company == GATE_ALONE ? LOCKFILE_EXCLUSIVE_LOCK : 0);
    while (!LockFileEx(gate, flags, 0, 1, 0, &(OVERLAPPED){.Offset = place})) {
        if (GetLastError() != ERROR_LOCK_VIOLATION || system_clock_us() >= deadline ||
            process_interrupted())
            return false;
        system_sleep_ms(POLL_MS);
    }
    return true;
}

bool gate_enter(enum gate_company company, int patience_seconds)
{
    gate_leave();
    /* The user's own, on this machine, and the same for every build. */
    const char *folder = system_folder(FOLDER_CACHE);
    if (folder)
        gate = win32_open(path_join(folder, "nvcc-safe.gate"), GENERIC_READ, OPEN_ALWAYS, 0);
    const int64_t deadline = system_clock_us() + (int64_t)patience_seconds * 1000000;
    const bool inside = gate && lock(DOOR, company, deadline) && lock(ROOM, company, deadline);
    if (gate && company == GATE_SHARED)
        (void)UnlockFile(gate, DOOR, 0, 1, 0);
    return inside;
}

/* Closing the file releases the locks too, but only after an unspecified delay. */
void gate_leave(void)
{
    for (enum place place = DOOR; gate && place <= ROOM; place++)
        (void)UnlockFile(gate, place, 0, 1, 0);
    win32_close(&gate);
}

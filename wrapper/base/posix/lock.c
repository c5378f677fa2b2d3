#include "wrapper/base/lock.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

enum lock_result lock_take(const char *path, enum lock_wait wait)
{
    /* Children inherit it, since one may go on with the work after we were killed. */
    const int file = open(path, O_RDWR | O_CREAT, 0600); // NOLINT(android-cloexec-open)
    if (file < 0)
        return LOCK_UNAVAILABLE;
    if (flock(file, LOCK_EX | (wait == LOCK_AT_ONCE ? LOCK_NB : 0)) == 0)
        return LOCK_HELD;
    const int cause = errno;
    (void)close(file);
    errno = cause;
    return cause == EWOULDBLOCK ? LOCK_BUSY : LOCK_UNAVAILABLE;
}

#include "wrapper/base/lock.h"

/* Only the installer of toolkits takes one, and it is not for Windows. */
enum lock_result lock_take(const char *path, enum lock_wait wait)
{
    (void)path;
    (void)wait;
    return LOCK_UNAVAILABLE;
}

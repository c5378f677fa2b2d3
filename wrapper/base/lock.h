/* A lock on a file, for work that two processes must not do at once. One implementation per
 * platform. */
#ifndef NVCC_SAFE_LOCK_H
#define NVCC_SAFE_LOCK_H

enum lock_wait { LOCK_AT_ONCE, LOCK_WHEN_FREE };
enum lock_result { LOCK_HELD, LOCK_BUSY, LOCK_UNAVAILABLE };

/* Makes the file if need be. The lock lasts until this process and all its children have ended. */
enum lock_result lock_take(const char *path, enum lock_wait wait);

#endif

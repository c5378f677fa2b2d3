/* Files that several users or machines share. One implementation per platform. */
#ifndef NVCC_SAFE_SHARING_H
#define NVCC_SAFE_SHARING_H

#include <stdbool.h>

/*
 * Whether only this user, root or the owner of the sources can have written a project's file. It is
 * `trusted` in file.h, and also allows a group with no other member, and for root, the owner of the
 * file's folder.
 */
bool sharing_trusts(const char *path);

/* False if the existing file lies on a file system that refuses every lock. */
bool sharing_has_locks(const char *path);

#endif

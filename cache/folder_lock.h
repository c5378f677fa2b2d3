/*
 * On a file system with no locks, SQLite locks the log by making a folder beside it. Private to
 * this folder.
 */
#ifndef NVCC_SAFE_FOLDER_LOCK_H
#define NVCC_SAFE_FOLDER_LOCK_H

#include <sqlite3.h>
#include <stdbool.h>

#define FOLDER_LOCK_VFS "unix-dotfile"

/* Once one machine has needed it, all use it, since the two kinds do not exclude each other. */
bool folder_lock_is_needed(const char *database);
/* For a connection that was opened with FOLDER_LOCK_VFS, before its first statement. */
void folder_lock_prepare(sqlite3 *db, const char *database);
/* Removes the folder if a process that was killed has left it. */
void folder_lock_break_if_stale(const char *database);

#endif

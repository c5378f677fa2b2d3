#include "cache/folder_lock.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/sharing.h"
#include "wrapper/base/system.h"

static const char *lock_of(const char *database)
{
    return str_format("%s.lock", database);
}

bool folder_lock_is_needed(const char *database)
{
    const char *mark = str_format("%s.no-locks", database);
    if (platform.windows || file_exists(mark))
        return !platform.windows;
    if (sharing_has_locks(database))
        return false;
    (void)file_append(mark, "");
    return true;
}

/* A long import or report must not look dead. A new file in the folder renews its time. */
static int keep_fresh(void *database)
{
    static int64_t last_us;
    const int64_t now_us = system_clock_us();
    if (last_us && now_us - last_us < 5000000)
        return 0;
    last_us = now_us;
    const char *path = path_join(lock_of(database), "alive");
    if (file_append(path, ""))
        (void)file_remove(path);
    return 0;
}

void folder_lock_prepare(sqlite3 *db, const char *database)
{
    enum { STEPS_BETWEEN_LOOKS = 10000 };
    sqlite3_progress_handler(db, STEPS_BETWEEN_LOOKS, keep_fresh, (void *)database);
    /* A log from a machine with locks has a write-ahead log, which opens only in this mode. */
    if (file_exists(str_format("%s-wal", database)) ||
        sqlite3_exec(db, "PRAGMA user_version", NULL, NULL, NULL) == SQLITE_CANTOPEN)
        (void)sqlite3_exec(db,
                           "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = DELETE;"
                           "PRAGMA locking_mode = NORMAL",
                           NULL, NULL, NULL);
}

void folder_lock_break_if_stale(const char *database)
{
    /* Long enough for the clocks of two machines to differ a little. */
    const int64_t stale_us = INT64_C(120) * 1000000;
    const struct file_info lock = file_info(lock_of(database));
    if (lock.kind == FILE_FOLDER && system_time_us() - lock.modified_ns / 1000 > stale_us)
        (void)file_remove(lock_of(database));
}

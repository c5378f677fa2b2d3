#include "cache/database.h"

#include "cache/folder_lock.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <inttypes.h>

/*
 * Entry N takes the schema from version N to N + 1. A released entry is never changed.
 * `record` is the call as `log --json` prints it; the other columns repeat what queries select by.
 * calls_in_brief holds all that a report sums up, so that it never has to read the records.
 */
static const char *const migrations[] = {
    "CREATE TABLE calls (id INTEGER PRIMARY KEY AUTOINCREMENT, uid TEXT NOT NULL UNIQUE,"
    " start_us INTEGER NOT NULL, duration_us INTEGER NOT NULL, peak_kb INTEGER NOT NULL,"
    " outcome TEXT NOT NULL, probe INTEGER NOT NULL, crashes INTEGER NOT NULL, host TEXT NOT NULL,"
    " project TEXT NOT NULL, build TEXT, cwd TEXT NOT NULL, unit TEXT NOT NULL,"
    " rules TEXT NOT NULL, record TEXT NOT NULL);"
    "CREATE INDEX calls_in_brief ON calls (start_us, duration_us, peak_kb, outcome, probe, crashes,"
    " host, project, build, cwd, unit, rules);"
    "CREATE INDEX calls_by_build ON calls (build, start_us) WHERE build IS NOT NULL;"
    "CREATE INDEX calls_in_trouble ON calls (outcome, start_us) WHERE outcome <> 'ok';"
    "CREATE TABLE facts (key TEXT PRIMARY KEY, value TEXT NOT NULL);",

    /*
     * The period in which each value of a searched column was seen, so that a search reads only
     * that period. A period ends an hour late, so most calls need not update it.
     */
    "CREATE TABLE periods (kind TEXT, name TEXT, from_us INTEGER NOT NULL, to_us INTEGER NOT NULL,"
    " PRIMARY KEY (kind, name)) WITHOUT ROWID;"
    "INSERT INTO periods SELECT 'unit', unit, min(start_us), max(start_us) FROM calls GROUP BY 2"
    " UNION ALL SELECT 'cwd', cwd, min(start_us), max(start_us) FROM calls GROUP BY 2"
    " UNION ALL SELECT 'rules', rules, min(start_us), max(start_us) FROM calls GROUP BY 2;"
    "CREATE TRIGGER note_periods AFTER INSERT ON calls BEGIN"
    " INSERT INTO periods SELECT *, new.start_us, new.start_us + 3600000000"
    " FROM (VALUES ('unit', new.unit), ('cwd', new.cwd), ('rules', new.rules)) WHERE true"
    " ON CONFLICT (kind, name) DO UPDATE SET from_us = min(from_us, excluded.from_us),"
    " to_us = max(to_us, excluded.to_us) WHERE new.start_us NOT BETWEEN from_us AND to_us; END;",
};

static const char *database_path(const struct cache *cache)
{
    return path_join(cache->folder, "log.db");
}

static bool check(struct cache *cache, int result)
{
    if (result == SQLITE_OK || result == SQLITE_ROW || result == SQLITE_DONE)
        return true;
    cache->damaged |= result == SQLITE_CORRUPT || result == SQLITE_NOTADB;
    cache->trouble = str_format("%s: %s", database_path(cache), sqlite3_errmsg(cache->db));
    return false;
}

static bool run_script(struct cache *cache, const char *sql)
{
    return check(cache, sqlite3_exec(cache->db, sql, NULL, NULL, NULL));
}

sqlite3_stmt *database_prepare(struct cache *cache, const char *sql, const struct words *values)
{
    sqlite3_stmt *statement = NULL;
    if (!cache->db || !check(cache, sqlite3_prepare_v2(cache->db, sql, -1, &statement, NULL)))
        return NULL;
    for (size_t i = 0; values && i < values->count; i++)
        (void)sqlite3_bind_text(statement, (int)i + 1, values->at[i], -1, SQLITE_STATIC);
    return statement;
}

bool database_step(struct cache *cache, sqlite3_stmt *statement)
{
    if (!statement)
        return false;
    const int result = sqlite3_step(statement);
    return check(cache, result) && result == SQLITE_ROW;
}

bool database_finish(sqlite3_stmt *statement)
{
    return statement && sqlite3_finalize(statement) == SQLITE_OK;
}

bool database_run(struct cache *cache, const char *sql, const struct words *values)
{
    sqlite3_stmt *statement = database_prepare(cache, sql, values);
    while (database_step(cache, statement))
        continue;
    return database_finish(statement);
}

const char *database_text(sqlite3_stmt *statement, int column)
{
    const char *text = (const char *)sqlite3_column_text(statement, column);
    return text ? str_copy(text) : NULL;
}

const char *database_value(struct cache *cache, const char *sql, const struct words *values)
{
    sqlite3_stmt *statement = database_prepare(cache, sql, values);
    const char *value = database_step(cache, statement) ? database_text(statement, 0) : NULL;
    (void)database_finish(statement);
    return value;
}

/* -1 on failure. */
static int64_t read_number(struct cache *cache, const char *sql)
{
    const char *value = database_value(cache, sql, NULL);
    int64_t number = 0;
    return value && str_to_number(value, &number) ? number : -1;
}

static int wait_for_lock(void *context, int tries)
{
    struct cache *cache = context;
    const int pause_ms = tries < 5 ? 2 : 10;
    if (cache->patience_ms <= 0)
        return 0;
    cache->patience_ms -= pause_ms;
    system_sleep_ms(pause_ms);
    return 1;
}

static bool migrate(struct cache *cache)
{
    const int64_t latest = COUNT_OF(migrations);
    int64_t version = read_number(cache, "PRAGMA user_version");
    if (version >= 0 && version < latest) {
        if (!run_script(cache, "PRAGMA auto_vacuum = INCREMENTAL; BEGIN IMMEDIATE"))
            return false;
        /* Another process may have done it while we waited. */
        version = read_number(cache, "PRAGMA user_version");
        for (; version >= 0 && version < latest; version++)
            if (!run_script(cache, migrations[version]) ||
                !run_script(cache, str_format("PRAGMA user_version = %" PRId64, version + 1)))
                return false;
        if (!run_script(cache, "COMMIT"))
            return false;
    }
    cache->newer = version > latest;
    if (cache->newer)
        cache->trouble = str_format("%s was written by a newer nvcc-safe", database_path(cache));
    return version == latest;
}

static void disconnect(struct cache *cache)
{
    (void)sqlite3_finalize(cache->json_reader);
    cache->json_reader = NULL;
    (void)sqlite3_close(cache->db);
    cache->db = NULL;
}

static void connect_database(struct cache *cache)
{
    const char *path = database_path(cache);
    /* Created by us and not by SQLite, so that it is private. */
    if (!file_exists(path) && !(file_make_folders(cache->folder) && file_append(path, ""))) {
        cache->trouble = str_format("%s: %s", path, file_error());
        return;
    }
    cache->inode = file_info(path).inode;
    const bool by_folder = folder_lock_is_needed(path);
    if (by_folder)
        folder_lock_break_if_stale(path);
    if (!check(cache, sqlite3_open_v2(path, &cache->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                                      by_folder ? FOLDER_LOCK_VFS : NULL))) {
        disconnect(cache);
        return;
    }
    (void)sqlite3_busy_handler(cache->db, wait_for_lock, cache);
    if (by_folder)
        folder_lock_prepare(cache->db, path);
    else
        (void)sqlite3_db_config(cache->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    /*
     * A sync costs 20 ms on a busy machine. A power cut may damage the log, which is then replaced.
     */
    if (!run_script(cache, "PRAGMA synchronous = OFF") || !migrate(cache)) {
        disconnect(cache);
        return;
    }
    /* WAL needs shared memory, which a network file system lacks. Either mode works meanwhile. */
    (void)sqlite3_exec(cache->db,
                       by_folder || file_is_remote(cache->folder) ? "PRAGMA journal_mode = DELETE"
                                                                  : "PRAGMA journal_mode = WAL",
                       NULL, NULL, NULL);
}

bool database_renew_if_damaged(struct cache *cache)
{
    if (!cache->damaged)
        return false;
    disconnect(cache);
    const char *path = database_path(cache);
    /* Unless another process got there first. */
    if (file_info(path).inode == cache->inode) {
        const char *aside = str_format("%s.damaged-%" PRId64, path, system_time_us());
        (void)file_rename(str_format("%s-wal", path), str_format("%s-wal", aside));
        (void)file_remove(str_format("%s-shm", path));
        if (!file_rename(path, aside))
            return false;
    }
    cache->damaged = false;
    cache->trouble = NULL;
    connect_database(cache);
    return true;
}

struct cache *cache_open(const char *folder, uint64_t size_limit, enum cache_patience patience)
{
    struct cache *cache = mem_alloc(sizeof *cache);
    *cache = (struct cache){.folder = folder,
                            .size_limit = size_limit,
                            .patience_ms = patience == CACHE_FOR_BUILD ? 250 : 10000};
    if (folder)
        connect_database(cache);
    else
        cache->trouble = "there is no cache folder: set HOME, XDG_CACHE_HOME or NVCC_SAFE_DIR";
    (void)database_renew_if_damaged(cache);
    return cache;
}

void cache_close(struct cache *cache)
{
    disconnect(cache);
}

const char *cache_folder(const struct cache *cache)
{
    return cache->folder;
}

const char *cache_trouble(const struct cache *cache)
{
    return cache->trouble;
}

uint64_t database_size(struct cache *cache)
{
    const int64_t bytes =
        read_number(cache, "SELECT (page_count - freelist_count) * page_size FROM "
                           "pragma_page_count, pragma_freelist_count, "
                           "pragma_page_size");
    return bytes < 0 ? 0 : (uint64_t)bytes;
}

#define OLDEST_EIGHTH "id < (SELECT min(id) + (max(id) - min(id) + 7) / 8 FROM calls)"

void database_tidy(struct cache *cache)
{
    /* Every call reads the whole write-ahead log when it opens the database. */
    enum { WAL_LIMIT = 128 << 10, ROUND_LIMIT = 20 };
    if (!cache->db)
        return;
    const char *path = database_path(cache);
    const uint64_t limit = cache->size_limit / 2;
    const uint64_t wal_size = file_info(str_format("%s-wal", path)).size;
    const bool too_large = file_info(path).size + wal_size > limit;
    for (int round = 0; too_large && round < ROUND_LIMIT && database_size(cache) > limit / 10 * 9;
         round++)
        if (!run_script(cache,
                        "INSERT OR REPLACE INTO facts SELECT DISTINCT '" PRUNED_BUILD_KEY
                        "' || build, ''"
                        " FROM calls WHERE build IS NOT NULL AND " OLDEST_EIGHTH ";"
                        "DELETE FROM calls WHERE " OLDEST_EIGHTH ";"
                        "DELETE FROM periods WHERE (to_us >= (SELECT min(start_us) FROM calls))"
                        " IS NOT 1;"
                        "DELETE FROM facts WHERE rowid < (SELECT min(rowid) + (max(rowid) -"
                        " min(rowid)) / 8 FROM facts)"))
            break;
    if (too_large)
        (void)run_script(cache, "PRAGMA incremental_vacuum");
    if (too_large || wal_size > WAL_LIMIT) {
        /* Not worth waiting for: a later call will do it. */
        const int patience_ms = cache->patience_ms;
        cache->patience_ms = 0;
        (void)sqlite3_wal_checkpoint_v2(cache->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
        cache->patience_ms = patience_ms;
    }
}

bool cache_clear(struct cache *cache)
{
    if (!cache->db ||
        !run_script(cache, "DELETE FROM calls; DELETE FROM periods; DELETE FROM facts; VACUUM"))
        return false;
    (void)sqlite3_wal_checkpoint_v2(cache->db, NULL, SQLITE_CHECKPOINT_TRUNCATE, NULL, NULL);
    /* By name, since the folder may be one that holds the user's own files too. */
    const struct words names = file_list(cache->folder);
    WORDS_EACH (name, &names)
        if (str_among(*name, "bundles pending repaired-folders " PROJECT_AGES_FOLDER) ||
            str_starts(*name, "log.db.damaged-"))
            (void)file_remove(path_join(cache->folder, *name));
    return true;
}

/* The connection and the statements on it. Private to this folder. */
#ifndef NVCC_SAFE_DATABASE_H
#define NVCC_SAFE_DATABASE_H

#include "cache/cache.h"

#include <sqlite3.h>

struct cache {
    const char *folder;
    uint64_t size_limit;
    sqlite3 *db;               /* NULL if it cannot be used */
    sqlite3_stmt *json_reader; /* log_parse()'s, prepared once */
    uint64_t inode;            /* of the file that was opened */
    int patience_ms;           /* what is left of it */
    bool damaged;
    bool newer; /* written by a later version, and to be left alone */
    const char *trouble;
};

/* Starts the key of a fact for each build that has lost calls. */
#define PRUNED_BUILD_KEY "pruned "

/* The statement that stores the record ?1, unless the log has its uid. */
extern const char log_insertion[];

/* Binds each string, which may be NULL, to ?1, ?2 and so on. NULL on failure. */
sqlite3_stmt *database_prepare(struct cache *cache, const char *sql, const struct words *values);
/* True while there is a row. Takes NULL. */
bool database_step(struct cache *cache, sqlite3_stmt *statement);
/* Finalizes it, and returns whether it ran without failure. Takes NULL. */
bool database_finish(sqlite3_stmt *statement);
/* Runs one statement to its end. */
bool database_run(struct cache *cache, const char *sql, const struct words *values);
/* The first column of the first row, or NULL. */
const char *database_value(struct cache *cache, const char *sql, const struct words *values);
/* A copy in the arena, or NULL. */
const char *database_text(sqlite3_stmt *statement, int column);

/* The bytes in use. */
uint64_t database_size(struct cache *cache);
/* If damage was seen, renames the file and starts a new one. Returns whether it did. */
bool database_renew_if_damaged(struct cache *cache);
/* After writing: keeps the write-ahead log short and the database within its limit. */
void database_tidy(struct cache *cache);

#endif

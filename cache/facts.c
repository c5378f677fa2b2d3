/* Remembered answers: what a toolkit supports, which GPUs there are, which notes were printed. */
#include "cache/database.h"

const char *cache_recall(struct cache *cache, const char *key)
{
    const struct words values = WORDS(key);
    return database_value(cache, "SELECT value FROM facts WHERE key = ?1", &values);
}

void cache_remember(struct cache *cache, const char *key, const char *value)
{
    const struct words values = WORDS(key, value);
    (void)database_run(cache, "INSERT OR REPLACE INTO facts VALUES (?1, ?2)", &values);
}

bool cache_claim(struct cache *cache, const char *key)
{
    /* Reading first means that only the first call has to write. */
    const struct words values = WORDS(key);
    return !cache_recall(cache, key) &&
           (!database_run(cache, "INSERT OR IGNORE INTO facts VALUES (?1, '')", &values) ||
            sqlite3_changes(cache->db) > 0);
}

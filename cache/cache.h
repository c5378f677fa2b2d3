/*
 * The folder that holds the log, remembered facts and reproducer bundles. It only saves time and
 * keeps history: whatever state it is in, every function here returns soon and none fails a build.
 */
#ifndef NVCC_SAFE_CACHE_H
#define NVCC_SAFE_CACHE_H

#include "wrapper/base/words.h"

struct cache;

/* In the cache's folder. */
#define PROJECT_AGES_FOLDER "project-ages"

enum cache_patience {
    CACHE_FOR_BUILD, /* waits a quarter of a second for locks, in all */
    CACHE_FOR_USER,  /* a subcommand: waits ten seconds */
};

/* Never NULL. `folder` may be NULL. The log and the bundles each get half of `size_limit` bytes. */
struct cache *cache_open(const char *folder, uint64_t size_limit, enum cache_patience patience);
void cache_close(struct cache *cache);

const char *cache_folder(const struct cache *cache);
/* Why the last operation on the database failed, or NULL if none has. */
const char *cache_trouble(const struct cache *cache);

/* NULL if it is not remembered. */
const char *cache_recall(struct cache *cache, const char *key);
void cache_remember(struct cache *cache, const char *key, const char *value);
/* True for the first caller with this key, and also when the database cannot be used. */
bool cache_claim(struct cache *cache, const char *key);

/* Removes everything, including damaged files that were renamed. */
bool cache_clear(struct cache *cache);

#endif

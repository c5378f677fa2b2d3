/* Imports the records of other logs, all or none. */
#ifndef NVCC_SAFE_IMPORT_H
#define NVCC_SAFE_IMPORT_H

#include "cache/cache.h"

struct import;

enum import_result {
    IMPORT_ADDED,
    IMPORT_KNOWN,     /* the log has it already */
    IMPORT_BAD,       /* *fault says what is wrong with it */
    IMPORT_TOO_LARGE, /* the log would pass its size limit, and later calls would prune it */
    IMPORT_TROUBLE,   /* cache_trouble() says why */
};

/* NULL on failure, and cache_trouble() says why. */
struct import *import_begin(struct cache *cache);
/* One line of `export` or of `log --json`. */
enum import_result import_record(struct import *import, const struct text *line,
                                 const char **fault);
/* Keeps all that was added, or leaves the log as it was. Returns the failure, or IMPORT_ADDED. */
enum import_result import_end(struct import *import, bool keep);

#endif

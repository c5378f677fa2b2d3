/* A line of `import`, through the real SQLite and back out as a record with its secrets masked. */
#include "cache/import.h"
#include "cache/log.h"
#include "cache/secrets.h"
#include "tests/fuzz/fuzz.h"
#include "wrapper/base/file.h"

static const char *folder;
static struct cache *cache;

static void remove_log(void)
{
    cache_close(cache);
    (void)file_remove(folder);
}

static void read_back(const char *json, void *count)
{
    struct record record = log_parse(cache, json);
    secrets_mask(&record);
    ++*(size_t *)count;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!cache) {
        folder = file_temporary_name("");
        cache = cache_open(folder, UINT64_C(1) << 30, CACHE_FOR_USER);
        (void)atexit(remove_log);
    }
    const struct mem_mark mark = mem_mark();
    const struct text line = fuzz_text(data, size);
    (void)secrets_appear_in(line.data);
    struct import *import = import_begin(cache);
    if (!import)
        abort();
    const char *fault = NULL;
    const enum import_result result = import_record(import, &line, &fault);
    size_t count = 0;
    if ((result == IMPORT_BAD && !fault) || result == IMPORT_TROUBLE ||
        !log_each(cache, &(struct log_filter){0}, read_back, &count) ||
        count != (result == IMPORT_ADDED))
        abort();
    (void)import_end(import, false);
    mem_release(mark);
    return 0;
}

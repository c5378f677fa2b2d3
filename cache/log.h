/* The log of calls. */
#ifndef NVCC_SAFE_LOG_H
#define NVCC_SAFE_LOG_H

#include "cache/cache.h"
#include "cache/record.h"

/* While the database is locked, the record waits in a file for a later call to bring it in. */
void log_add(struct cache *cache, const struct record *record);

/* A zero or NULL member selects everything. */
struct log_filter {
    int64_t id;
    enum outcome outcome;
    bool by_outcome;
    int64_t since_us;
    int64_t until_us;   /* both are about the start of a call */
    const char *folder; /* calls made in it or below it */
    const char *unit;   /* part of the unit's name */
    const char *rule;   /* made a change or gave a warning */
    const char *build;
    bool buildless; /* part of no build */
    const char *project;
    const char *host;
    bool oldest_first;
    int64_t limit;
};

/* What the visitor is given, and whatever it allocates, lasts only until it returns. */
typedef void (*log_visitor)(const char *json, void *context);

/* Visits each selected call as JSON, by its start. On failure, cache_trouble() says why. */
bool log_each(struct cache *cache, const struct log_filter *filter, log_visitor visit,
              void *context);

/* The part of a call's record that a report needs. The strings last until the visitor returns. */
struct brief {
    int64_t id;
    int64_t start_us;
    int64_t duration_us;
    int64_t peak_kb;
    enum outcome outcome;
    bool probe;
    int crashes;
    const char *host;
    const char *project;
    const char *build; /* "" for none */
    const char *cwd;
    const char *unit;
    const char *rules; /* of its changes and warnings, with a space after each */
};

/* As log_each(), at a microsecond a call. What the visitor allocates is kept. */
bool log_each_brief(struct cache *cache, const struct log_filter *filter,
                    void (*visit)(const struct brief *brief, void *context), void *context);

struct logged_crash {
    int64_t id; /* of its call */
    const char *host;
    const char *project;
    const char *cwd;
    const char *unit;
    int64_t memory_kb;
    struct crash crash; /* with no workaround or bundle */
};

struct logged_crashes LIST(struct logged_crash);

/* Appends the crashes of the selected calls, oldest first. */
bool log_crashes(struct cache *cache, const struct log_filter *filter,
                 struct logged_crashes *crashes);
/*
 * How many calls were running on the host at that moment. No call may be longer than the given
 * duration.
 */
int64_t log_count_running(struct cache *cache, const char *host, int64_t time_us,
                          int64_t longest_us);

/* The hash of that call's command, as in `struct call_inputs`, or NULL. */
const char *log_command_hash(struct cache *cache, int64_t id);

/* Whether calls of that build were deleted to keep the log within its size. */
bool log_lacks_part_of(struct cache *cache, const char *build);

/* Reads what log_each() gave. */
struct record log_parse(struct cache *cache, const char *json);
/* The call with that id. If there is none, it is empty and its id is 0. */
struct record log_fetch(struct cache *cache, int64_t id);

#endif

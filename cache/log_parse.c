/* Reads a record back from JSON, with SQLite as the parser. A missing member reads as empty. */
#include "cache/database.h"
#include "rules/sources.h"

#include "cache/log.h"
#include <string.h>

/* The members of an object or the items of an array. Nested values stay JSON. */
struct members {
    struct words keys;
    struct words values;
};

static struct members members_of(struct cache *cache, const char *json)
{
    struct members members = {0};
    if (!cache->json_reader)
        cache->json_reader = database_prepare(
            cache,
            "SELECT key, value FROM json_each(iif(json_valid(?1), ?1, '[]')) WHERE type <> 'null'",
            NULL);
    sqlite3_stmt *statement = cache->json_reader;
    if (!statement || !json)
        return members;
    (void)sqlite3_bind_text(statement, 1, json, -1, SQLITE_STATIC);
    while (database_step(cache, statement)) {
        words_add(&members.keys, database_text(statement, 0));
        words_add(&members.values, database_text(statement, 1));
    }
    (void)sqlite3_reset(statement);
    return members;
}

static const char *optional(const struct members *members, const char *key)
{
    for (size_t i = 0; i < members->keys.count; i++)
        if (str_equal(members->keys.at[i], key))
            return members->values.at[i];
    return NULL;
}

static const char *string(const struct members *members, const char *key)
{
    const char *value = optional(members, key);
    return value ? value : "";
}

static int64_t number(const struct members *members, const char *key)
{
    /* Bounded, so that sums of an imported record's numbers cannot overflow. */
    const int64_t limit = INT64_C(1) << 53;
    int64_t value = 0;
    return str_to_number(string(members, key), &value) && value < limit && value > -limit ? value
                                                                                          : 0;
}

static struct words items(struct cache *cache, const struct members *members, const char *key)
{
    return members_of(cache, optional(members, key)).values;
}

static struct changes parse_changes(struct cache *cache, struct words objects)
{
    struct changes changes = {0};
    WORDS_EACH (object, &objects) {
        const struct members change = members_of(cache, *object);
        LIST_PUSH(&changes,
                  (struct change){string(&change, "rule"), string(&change, "detail"),
                                  string(&change, "reason"), optional(&change, "fix"),
                                  optional(&change, "file"), (unsigned)number(&change, "line")});
    }
    return changes;
}

static struct sites parse_places(struct cache *cache, struct words objects)
{
    struct sites sites = {0};
    WORDS_EACH (object, &objects) {
        const struct members site = members_of(cache, *object);
        LIST_PUSH(&sites, (struct site){string(&site, "rule"), string(&site, "file"),
                                        (unsigned)number(&site, "line"), string(&site, "detail")});
    }
    return sites;
}

static struct flag_changes parse_flags(struct cache *cache, struct words objects)
{
    struct flag_changes flags = {0};
    WORDS_EACH (object, &objects) {
        const struct members flag = members_of(cache, *object);
        LIST_PUSH(&flags, (struct flag_change){string(&flag, "rule"), optional(&flag, "old"),
                                               items(cache, &flag, "new")});
    }
    return flags;
}

static struct stage parse_stage(const struct members *members)
{
    struct stage stage = {.arch = (int)number(members, "arch")};
    (void)stage_from_name(string(members, "stage"), &stage.kind);
    return stage;
}

static struct crashes parse_crashes(struct cache *cache, struct words objects)
{
    struct crashes crashes = {0};
    WORDS_EACH (object, &objects) {
        const struct members members = members_of(cache, *object);
        struct crash crash = {
            .stage = parse_stage(&members),
            .nature = CRASH_UNTRIED,
            .message = string(&members, "message"),
            .time_us = number(&members, "time_us"),
            .reruns = (int)number(&members, "reruns"),
            .overcome = number(&members, "overcome") != 0,
            .workaround = optional(&members, "workaround"),
            .bundle = optional(&members, "bundle"),
        };
        (void)crash_nature_from_name(string(&members, "nature"), &crash.nature);
        LIST_PUSH(&crashes, crash);
    }
    return crashes;
}

static struct spans parse_spans(struct cache *cache, struct words objects)
{
    struct spans spans = {0};
    WORDS_EACH (object, &objects) {
        const struct members span = members_of(cache, *object);
        LIST_PUSH(&spans, (struct span){parse_stage(&span), number(&span, "start_us"),
                                        number(&span, "duration_us"), number(&span, "peak_kb"),
                                        (int)number(&span, "status")});
    }
    return spans;
}

static struct call_inputs parse_inputs(struct cache *cache, const char *json)
{
    const struct members members = members_of(cache, json);
    struct call_inputs inputs = {
        .command = optional(&members, "command"),
        .files = string(&members, "files"),
        .missing = optional(&members, "missing"),
        .outputs = items(cache, &members, "outputs"),
        .build_start_us = number(&members, "build_start_us"),
        .could_not_write = number(&members, "could_not_write") != 0,
    };
    inputs.digests = members_of(cache, optional(&members, "digests")).values;
    const struct members newest = members_of(cache, optional(&members, "newest"));
    WORDS_EACH (path, &newest.keys)
        if (*path)
            LIST_PUSH(&inputs.newest, (struct written_file){*path, number(&newest, *path)});
    const struct members around = members_of(cache, optional(&members, "surroundings"));
    WORDS_EACH (name, &around.keys)
        if (*name)
            LIST_PUSH(&inputs.surroundings, (struct surrounding){*name, string(&around, *name)});
    return inputs;
}

/* Version 0.1.0 kept these facts only in its sentences, which can no longer change. */
static void migrate_first_version(struct record *record)
{
    LIST_EACH (const struct change, change, &record->changes)
        record->legacy_on |= strstr(change->detail, "`legacy` is on") != NULL;
    LIST_EACH (struct change, warning, &record->warnings) {
        const struct source_place place = source_place_of(warning->detail);
        warning->file = place.path;
        warning->line = (unsigned)place.line;
    }
}

struct record log_parse(struct cache *cache, const char *json)
{
    const struct members call = members_of(cache, json);
    struct record record = {
        .id = number(&call, "id"),
        .uid = string(&call, "uid"),
        .version = optional(&call, "version"),
        .commit = optional(&call, "commit"),
        .start_us = number(&call, "start_us"),
        .duration_us = number(&call, "duration_us"),
        .peak_kb = number(&call, "peak_kb"),
        .memory_kb = number(&call, "memory_kb"),
        .host = string(&call, "host"),
        .cwd = string(&call, "cwd"),
        .project = string(&call, "project"),
        .build = optional(&call, "build"),
        .unit = string(&call, "unit"),
        .probe = number(&call, "probe") != 0,
        .argv = items(cache, &call, "argv"),
        .final_argv = items(cache, &call, "final_argv"),
        .toolkit = optional(&call, "toolkit"),
        .gpus = items(cache, &call, "gpus"),
        .outcome = OUTCOME_FAILED,
        .status = (int)number(&call, "status"),
        .attempts = (int)number(&call, "attempts"),
        .error = optional(&call, "error"),
        .changes = parse_changes(cache, items(cache, &call, "changes")),
        .warnings = parse_changes(cache, items(cache, &call, "warnings")),
        .legacy_on = number(&call, "legacy_on") != 0,
        .has_places = optional(&call, "places") != NULL,
        .supervised = number(&call, "supervised") != 0,
        .places = parse_places(cache, items(cache, &call, "places")),
        .flags = parse_flags(cache, items(cache, &call, "flags")),
        .crashes = parse_crashes(cache, items(cache, &call, "crashes")),
        .stages = parse_spans(cache, items(cache, &call, "stages")),
        .inputs = parse_inputs(cache, optional(&call, "inputs")),
    };
    (void)outcome_from_name(string(&call, "outcome"), &record.outcome);
    if (!optional(&call, "legacy_on"))
        migrate_first_version(&record);
    return record;
}

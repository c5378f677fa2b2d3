#include "cache/log.h"

#include "cache/database.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"

#include <inttypes.h>
#include <string.h>

enum { RECORD_LIMIT = 256 << 20, PENDING_LIMIT = 5000 };

const char log_insertion[] =
    "INSERT OR IGNORE INTO calls (uid, start_us, duration_us, peak_kb, outcome, probe, crashes,"
    " host, project, build, cwd, unit, rules, record)"
    " SELECT json_extract(?1, '$.uid'), json_extract(?1, '$.start_us'),"
    " json_extract(?1, '$.duration_us'), json_extract(?1, '$.peak_kb'),"
    " json_extract(?1, '$.outcome'), json_extract(?1, '$.probe'),"
    " json_array_length(?1, '$.crashes'), json_extract(?1, '$.host'),"
    " json_extract(?1, '$.project'), json_extract(?1, '$.build'), json_extract(?1, '$.cwd'),"
    " json_extract(?1, '$.unit'),"
    " (SELECT coalesce(group_concat(json_extract(value, '$.rule') || ' ', ''), '') FROM"
    "  (SELECT value FROM json_each(json_extract(?1, '$.changes')) UNION ALL"
    "   SELECT value FROM json_each(json_extract(?1, '$.warnings')))), ?1"
    " WHERE json_valid(?1)";

static bool insert(struct cache *cache, const char *json)
{
    const struct words values = WORDS(json);
    return database_run(cache, log_insertion, &values);
}

static const char *pending_folder(const struct cache *cache)
{
    return path_join(cache->folder, "pending");
}

/* Two processes may take the same file, which is harmless: a uid is stored once. */
static void take_pending(struct cache *cache, size_t most)
{
    const struct words names = cache->db ? file_list(pending_folder(cache)) : (struct words){0};
    for (size_t i = 0; i < names.count && i < most; i++) {
        const char *path = path_join(pending_folder(cache), names.at[i]);
        struct text json = {0};
        if (!str_ends(path, ".json") || !file_read(path, RECORD_LIMIT, &json))
            continue;
        if (!insert(cache, text_string(&json)))
            return;
        (void)file_remove(path);
    }
}

void log_add(struct cache *cache, const struct record *record)
{
    enum { TAKEN_PER_CALL = 20 };
    if (!cache->folder || cache->newer)
        return;
    const char *json = record_to_json(record);
    if (insert(cache, json) || (database_renew_if_damaged(cache) && insert(cache, json))) {
        take_pending(cache, TAKEN_PER_CALL);
        database_tidy(cache);
        return;
    }
    const char *folder = pending_folder(cache);
    if (file_make_folders(folder) && file_list(folder).count < PENDING_LIMIT)
        (void)file_write(path_join(folder, str_format("%s.json", record->uid)), json, strlen(json),
                         FILE_DATA);
}

/* Adds a condition in which each ? stands for the value. */
static void require(struct text *sql, struct words *values, const char *condition,
                    const char *value)
{
    if (!value)
        return;
    words_add(values, value);
    text_format(sql, " AND %s", str_replace(condition, "?", str_format("?%zu", values->count)));
}

/* A condition on one column that no index serves, kept to the period in which it can hold. */
static const char *search(const char *column_name, const char *condition)
{
    const char *periods = str_format(
        "FROM (SELECT name AS %s, from_us, to_us FROM periods WHERE kind = '%s') WHERE %s",
        column_name, column_name, condition);
    return str_format("start_us BETWEEN (SELECT min(from_us) %s) AND (SELECT max(to_us) %s) AND %s",
                      periods, periods, condition);
}

static const char *number_or_null(int64_t number)
{
    return number ? str_format("%" PRId64, number) : NULL;
}

/* The statement for `head` (SELECT ... FROM ... WHERE ...) over the selected calls. */
static sqlite3_stmt *select_calls(struct cache *cache, const char *head,
                                  const struct log_filter *filter)
{
    take_pending(cache, SIZE_MAX);
    struct text sql = {0};
    struct words values = {0};
    text_add(&sql, head);
    require(&sql, &values, "calls.id = ?", number_or_null(filter->id));
    if (filter->by_outcome)
        require(&sql, &values,
                filter->outcome == OUTCOME_OK ? "outcome = ?" : "outcome = ? AND outcome <> 'ok'",
                outcome_name(filter->outcome));
    require(&sql, &values, "start_us >= ?", number_or_null(filter->since_us));
    require(&sql, &values, "start_us <= ?", number_or_null(filter->until_us));
    require(&sql, &values, search("cwd", "instr(cwd || '/', rtrim(?, '/') || '/') = 1"),
            filter->folder);
    require(&sql, &values, search("unit", "instr(unit, ?)"), filter->unit);
    require(&sql, &values, search("rules", "rules <> '' AND instr(' ' || rules, ' ' || ? || ' ')"),
            filter->rule);
    require(&sql, &values, "build = ?", filter->build);
    require(&sql, &values, "project = ?", filter->project);
    require(&sql, &values, "host = ?", filter->host);
    text_format(&sql, "%s ORDER BY start_us %s LIMIT %" PRId64,
                filter->buildless ? " AND build IS NULL" : "",
                filter->oldest_first ? "ASC" : "DESC", filter->limit ? filter->limit : -1);
    return database_prepare(cache, sql.data, &values);
}

/* Valid until the next step. */
static const char *column(sqlite3_stmt *statement, int index)
{
    const char *text = (const char *)sqlite3_column_text(statement, index);
    return text ? text : "";
}

bool log_each(struct cache *cache, const struct log_filter *filter, log_visitor visit,
              void *context)
{
    sqlite3_stmt *statement = select_calls(cache, "SELECT id, record FROM calls WHERE 1", filter);
    while (database_step(cache, statement)) {
        const struct mem_mark mark = mem_mark();
        const char *record = column(statement, 1);
        struct text json = {0};
        text_format(&json, "{\"id\":%s,", column(statement, 0));
        text_add(&json, record + (*record == '{'));
        visit(json.data, context);
        mem_release(mark);
    }
    return database_finish(statement);
}

bool log_each_brief(struct cache *cache, const struct log_filter *filter,
                    void (*visit)(const struct brief *brief, void *context), void *context)
{
    sqlite3_stmt *statement =
        select_calls(cache,
                     "SELECT id, start_us, duration_us, peak_kb, outcome, probe, crashes, host,"
                     " project, build, cwd, unit, rules FROM calls WHERE 1",
                     filter);
    while (database_step(cache, statement)) {
        struct brief brief = {
            .id = sqlite3_column_int64(statement, 0),
            .start_us = sqlite3_column_int64(statement, 1),
            .duration_us = sqlite3_column_int64(statement, 2),
            .peak_kb = sqlite3_column_int64(statement, 3),
            .probe = sqlite3_column_int(statement, 5) != 0,
            .crashes = sqlite3_column_int(statement, 6),
            .host = column(statement, 7),
            .project = column(statement, 8),
            .build = column(statement, 9),
            .cwd = column(statement, 10),
            .unit = column(statement, 11),
            .rules = column(statement, 12),
        };
        (void)outcome_from_name(column(statement, 4), &brief.outcome);
        visit(&brief, context);
    }
    return database_finish(statement);
}

bool log_crashes(struct cache *cache, const struct log_filter *filter,
                 struct logged_crashes *crashes)
{
    struct log_filter in_order = *filter;
    in_order.oldest_first = true;
    sqlite3_stmt *statement = select_calls(
        cache,
        "SELECT calls.id, host, project, cwd, unit, json_extract(record, '$.memory_kb'),"
        " json_extract(value, '$.stage'), json_extract(value, '$.arch'),"
        " json_extract(value, '$.nature'), json_extract(value, '$.message'),"
        " json_extract(value, '$.time_us'), json_extract(value, '$.reruns'),"
        " json_extract(value, '$.overcome')"
        " FROM calls INDEXED BY calls_in_trouble, json_each(json_extract(record, '$.crashes'))"
        " WHERE outcome <> 'ok' AND crashes > 0",
        &in_order);
    while (database_step(cache, statement)) {
        struct logged_crash found = {
            .id = sqlite3_column_int64(statement, 0),
            .host = str_copy(column(statement, 1)),
            .project = str_copy(column(statement, 2)),
            .cwd = str_copy(column(statement, 3)),
            .unit = str_copy(column(statement, 4)),
            .memory_kb = sqlite3_column_int64(statement, 5),
            .crash = {.stage.arch = sqlite3_column_int(statement, 7),
                      .nature = CRASH_UNTRIED,
                      .message = str_copy(column(statement, 9)),
                      .time_us = sqlite3_column_int64(statement, 10),
                      .reruns = sqlite3_column_int(statement, 11),
                      .overcome = sqlite3_column_int(statement, 12) != 0},
        };
        (void)stage_from_name(column(statement, 6), &found.crash.stage.kind);
        (void)crash_nature_from_name(column(statement, 8), &found.crash.nature);
        LIST_PUSH(crashes, found);
    }
    return database_finish(statement);
}

int64_t log_count_running(struct cache *cache, const char *host, int64_t time_us,
                          int64_t longest_us)
{
    const struct words values =
        WORDS(host, str_format("%" PRId64, time_us), str_format("%" PRId64, longest_us));
    const char *answer =
        database_value(cache,
                       "SELECT count(*) FROM calls WHERE start_us BETWEEN ?2 - ?3 AND ?2 + 0"
                       " AND start_us + duration_us >= ?2 + 0 AND host = ?1",
                       &values);
    int64_t count = 0;
    return answer && str_to_number(answer, &count) ? count : 0;
}

const char *log_command_hash(struct cache *cache, int64_t id)
{
    const struct words values = WORDS(str_format("%" PRId64, id));
    return database_value(
        cache, "SELECT json_extract(record, '$.inputs.command') FROM calls WHERE id = ?1", &values);
}

struct record log_fetch(struct cache *cache, int64_t id)
{
    const struct words values = WORDS(str_format("%" PRId64, id));
    const char *json = database_value(cache, "SELECT record FROM calls WHERE id = ?1", &values);
    struct record record = log_parse(cache, json);
    record.id = json ? id : 0;
    return record;
}

bool log_lacks_part_of(struct cache *cache, const char *build)
{
    return cache_recall(cache, str_format(PRUNED_BUILD_KEY "%s", build));
}

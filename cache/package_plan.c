#include "cache/package_plan.h"

#include <sqlite3.h>

static struct words licences_in(const char *expressions)
{
    struct words licences = {0};
    const struct words words = words_split(expressions ? expressions : "", " ()");
    for (size_t i = 0; i < words.count; i++) {
        if (str_equal(words.at[i], "WITH"))
            i++;
        else if (!str_among(words.at[i], "AND OR"))
            (void)words_add_once(&licences, words.at[i]);
    }
    words_sort(&licences);
    return licences;
}

struct package_plan package_plan_read(const char *json)
{
    static const char query[] =
        "SELECT json_array_length(?1, '$.actions.LINK'), count(*),"
        " sum(json_extract(value, '$.size')),"
        " (SELECT group_concat(atom, ' ') FROM json_tree(?1, '$.actions') WHERE key = 'license')"
        " FROM json_each(?1, '$.actions.FETCH')";
    struct package_plan plan = {0};
    sqlite3 *db = NULL;
    sqlite3_stmt *statement = NULL;
    if (sqlite3_open(":memory:", &db) == SQLITE_OK &&
        sqlite3_prepare_v2(db, query, -1, &statement, NULL) == SQLITE_OK &&
        sqlite3_bind_text(statement, 1, json, -1, SQLITE_STATIC) == SQLITE_OK &&
        sqlite3_step(statement) == SQLITE_ROW) {
        plan = (struct package_plan){sqlite3_column_int64(statement, 0),
                                     sqlite3_column_int64(statement, 1),
                                     sqlite3_column_int64(statement, 2),
                                     licences_in((const char *)sqlite3_column_text(statement, 3))};
    }
    (void)sqlite3_finalize(statement);
    (void)sqlite3_close(db);
    return plan;
}

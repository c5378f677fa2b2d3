#include "wrapper/diagnosis/summary.h"

#include "cache/secrets.h"
#include "wrapper/base/display.h"
#include "wrapper/base/map.h"
#include "wrapper/base/path.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

/* A project's own maps number its builds and repairs. */
struct project_index {
    struct map builds; /* the owner is the host */
    struct map repairs;
    struct map units;            /* the owner is a hash of the folder */
    struct LIST(int64_t) placed; /* the calls whose places are shown */
};

struct reading {
    struct summary *summary;
    struct map projects;
    struct map hosts;
    struct LIST(struct project_index) indexes;
    struct text rule;
    struct progress progress;
};

static int64_t larger(int64_t a, int64_t b)
{
    return a > b ? a : b;
}

static void tally_add(struct tally *tally, const struct brief *call)
{
    if (!tally->calls++ || call->start_us < tally->start_us)
        tally->start_us = call->start_us;
    tally->end_us = larger(tally->end_us, call->start_us + call->duration_us);
    tally->outcomes[call->outcome]++;
    tally->crashes += call->crashes;
    if (tally->compile_us < INT64_MAX - call->duration_us)
        tally->compile_us += call->duration_us;
    tally->longest_us = larger(tally->longest_us, call->duration_us);
    tally->peak_kb = larger(tally->peak_kb, call->peak_kb);
}

static void rank(struct ranking *ranking, enum ranking_kind kind, const struct brief *call)
{
    struct ranked_unit entry = {.id = call->id, .measures = {call->duration_us, call->peak_kb}};
    const int64_t measure = entry.measures[kind];
    if (ranking->count == RANKING_SIZE && measure <= ranking->at[RANKING_SIZE - 1].measures[kind])
        return;
    size_t place = 0;
    while (place < ranking->count && !(str_equal(ranking->at[place].unit, call->unit) &&
                                       str_equal(ranking->at[place].cwd, call->cwd)))
        place++;
    const bool is_new = place == ranking->count;
    if (!is_new && measure <= ranking->at[place].measures[kind])
        return;
    entry.cwd = is_new ? str_copy(call->cwd) : ranking->at[place].cwd;
    entry.unit = is_new ? str_copy(call->unit) : ranking->at[place].unit;
    if (is_new && ranking->count < RANKING_SIZE)
        LIST_PUSH(ranking, entry);
    else if (is_new)
        place--;
    for (; place && ranking->at[place - 1].measures[kind] < measure; place--)
        ranking->at[place] = ranking->at[place - 1];
    ranking->at[place] = entry;
}

static void count_repairs(struct reading *reading, struct project_summary *project,
                          struct project_index *index, const struct brief *call)
{
    enum { MOST_CALLS = 200 };
    if (*call->rules && index->placed.count < MOST_CALLS &&
        map_number(&index->units, (size_t)hash_string(HASH_START, call->cwd), call->unit) ==
            index->placed.count)
        LIST_PUSH(&index->placed, call->id);
    for (const char *rest = call->rules, *end; (end = strchr(rest, ' ')); rest = end + 1) {
        text_clear(&reading->rule);
        text_add_bytes(&reading->rule, rest, (size_t)(end - rest));
        const size_t number = map_number(&index->repairs, 0, reading->rule.data);
        if (number == project->repairs.count)
            LIST_PUSH(&project->repairs,
                      (struct repair){.change = {str_copy(reading->rule.data), "", "", NULL},
                                      .id = call->id,
                                      .unit = ""});
        /* A rule may both change a call and warn about it. */
        struct repair *repair = &project->repairs.at[number];
        repair->calls += repair->counted_id != call->id;
        repair->counted_id = call->id;
    }
}

static void add_call(const struct brief *call, void *context)
{
    struct reading *reading = context;
    struct summary *summary = reading->summary;
    if (call->probe && !call->crashes)
        return;
    const size_t host = map_number(&reading->hosts, 0, call->host);
    if (host == summary->hosts.count)
        LIST_PUSH(&summary->hosts, (struct host_summary){.name = str_copy(call->host)});
    const size_t number = map_number(&reading->projects, 0, call->project);
    if (number == summary->projects.count) {
        LIST_PUSH(&summary->projects, (struct project_summary){.folder = str_copy(call->project)});
        LIST_PUSH(&reading->indexes, (struct project_index){0});
    }
    struct project_summary *project = &summary->projects.at[number];
    struct project_index *index = &reading->indexes.at[number];
    const size_t build = map_number(&index->builds, host, call->build);
    if (build == project->builds.count)
        LIST_PUSH(&project->builds, (struct build_summary){.id = str_copy(call->build),
                                                           .host = summary->hosts.at[host].name});

    tally_add(&summary->tally, call);
    tally_add(&summary->hosts.at[host].tally, call);
    tally_add(&project->tally, call);
    tally_add(&project->builds.at[build].tally, call);
    for (enum ranking_kind kind = RANKING_TIME; kind < RANKING_KINDS; kind++)
        rank(&project->rankings[kind], kind, call);
    count_repairs(reading, project, index, call);
    if (summary->tally.calls % 4096 == 0)
        progress_show(&reading->progress, "read %" PRId64 " calls", summary->tally.calls);
}

static bool take_words(struct repair *repair, const struct changes *changes)
{
    LIST_EACH (const struct change, change, changes) {
        if (str_equal(change->rule, repair->change.rule)) {
            repair->change = *change;
            return true;
        }
    }
    return false;
}

static void describe_repair(struct cache *cache, struct repair *repair)
{
    struct record record = log_fetch(cache, repair->id);
    secrets_mask(&record);
    repair->unit = unit_in_project(record.project, record.cwd, record.unit);
    repair->is_warning =
        !take_words(repair, &record.changes) && take_words(repair, &record.warnings);
}

static void add_places(struct project_summary *project, const struct record *record)
{
    enum { MOST_PLACES = 50 };
    LIST_EACH (const struct site, place, &record->places)
        LIST_EACH (struct repair, repair, &project->repairs)
            if (place->line && repair->places.count < MOST_PLACES &&
                str_equal(place->rule, repair->change.rule))
                (void)words_add_once(
                    &repair->places,
                    str_format("%s:%u", unit_in_project(record->project, record->cwd, place->file),
                               place->line));
}

static int most_calls_first(const void *a, const void *b)
{
    const struct repair *first = a;
    const struct repair *second = b;
    if (first->calls == second->calls)
        return strcmp(first->change.rule, second->change.rule);
    return first->calls < second->calls ? 1 : -1;
}

bool summary_read(struct summary *summary, struct cache *cache, const struct log_filter *filter)
{
    *summary = (struct summary){0};
    struct reading reading = {.summary = summary};
    const bool read = log_each_brief(cache, filter, add_call, &reading) &&
                      log_crashes(cache, filter, &summary->crashes);
    LIST_EACH (struct project_summary, project, &summary->projects) {
        LIST_EACH (struct repair, repair, &project->repairs)
            describe_repair(cache, repair);
        LIST_EACH (const int64_t, id, &reading.indexes.at[project - summary->projects.at].placed) {
            const struct record record = log_fetch(cache, *id);
            add_places(project, &record);
        }
        if (project->repairs.count)
            qsort(project->repairs.at, project->repairs.count, sizeof(struct repair),
                  most_calls_first);
    }
    progress_clear(&reading.progress);
    return read;
}

/* By the text alone, since the path may be another machine's. */
static const char *without_dots(const char *path)
{
    const struct words parts = words_split(path, "/");
    struct words kept = {0};
    WORDS_EACH (part, &parts) {
        if (str_equal(*part, "..") && kept.count)
            kept.count--;
        else if (!str_equal(*part, "."))
            words_add(&kept, *part);
    }
    return str_format("%s%s", str_slice(path, strspn(path, "/")), words_join(&kept, "/"));
}

bool is_windows_path(const char *path)
{
    return char_is_word(*path) && path[1] == ':';
}

const char *unit_in_project(const char *project, const char *cwd, const char *unit)
{
    const bool from_windows = is_windows_path(cwd);
    if (from_windows)
        unit = str_replace(unit, "\\", "/");
    const char *path =
        without_dots(from_windows && is_windows_path(unit) ? unit : path_join(cwd, unit));
    const char *below = str_after(path, path_join(project, ""));
    return below && *below ? below : path;
}

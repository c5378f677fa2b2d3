#include "wrapper/diagnosis/report.h"

#include "wrapper/base/json.h"

static void tally_to_json(struct text *json, const struct tally *tally)
{
    json_number(json, "calls", tally->calls);
    for (enum outcome each = OUTCOME_OK; each < OUTCOME_COUNT; each++)
        json_number(json, outcome_name(each), tally->outcomes[each]);
    json_number(json, "crashes", tally->crashes);
    json_number(json, "start_us", tally->start_us);
    json_number(json, "end_us", tally->end_us);
    json_number(json, "compile_us", tally->compile_us);
    json_number(json, "peak_kb", tally->peak_kb);
}

static void verdict_to_json(struct text *json, const struct flakiness *verdict)
{
    json_begin_object(json, NULL);
    json_string(json, "cause", culprit_name(verdict->culprit));
    json_string(json, "headline", verdict->headline);
    json_string(json, "evidence", verdict->evidence);
    json_string(json, "next_step", verdict->next_step);
    json_number(json, "crashes", verdict->crashes);
    json_words(json, "units", &verdict->units);
    if (verdict->jobs)
        json_number(json, "jobs", verdict->jobs);
    json_end_object(json);
}

static void ranking_to_json(struct text *json, const char *key,
                            const struct project_summary *project, enum ranking_kind kind)
{
    json_begin_array(json, key);
    LIST_EACH (const struct ranked_unit, unit, &project->rankings[kind]) {
        json_begin_object(json, NULL);
        json_string(json, "unit", unit_in_project(project->folder, unit->cwd, unit->unit));
        json_number(json, "id", unit->id);
        json_number(json, "duration_us", unit->measures[RANKING_TIME]);
        json_number(json, "peak_kb", unit->measures[RANKING_MEMORY]);
        json_end_object(json);
    }
    json_end_array(json);
}

static void repair_to_json(struct text *json, const struct repair *repair)
{
    json_begin_object(json, NULL);
    json_string(json, "rule", repair->change.rule);
    json_bool(json, "warning", repair->is_warning);
    json_number(json, "calls", repair->calls);
    json_number(json, "id", repair->id);
    json_string(json, "unit", repair->unit);
    json_string(json, "detail", repair->change.detail);
    json_string(json, "reason", repair->change.reason);
    json_string(json, "fix", repair->change.fix);
    json_words(json, "places", &repair->places);
    json_end_object(json);
}

static void project_to_json(struct text *json, const struct project_summary *project)
{
    json_begin_object(json, NULL);
    json_string(json, "project", project->folder);
    tally_to_json(json, &project->tally);
    json_begin_array(json, "builds");
    LIST_EACH (const struct build_summary, build, &project->builds) {
        json_begin_object(json, NULL);
        json_string(json, "build", *build->id ? build->id : NULL);
        json_string(json, "host", build->host);
        tally_to_json(json, &build->tally);
        json_end_object(json);
    }
    json_end_array(json);
    ranking_to_json(json, "slowest", project, RANKING_TIME);
    ranking_to_json(json, "most_memory", project, RANKING_MEMORY);
    json_begin_array(json, "repairs");
    LIST_EACH (const struct repair, repair, &project->repairs)
        repair_to_json(json, repair);
    json_end_array(json);
    json_end_object(json);
}

static const char *to_json(const struct report *report, bool with_timelines)
{
    struct text json = {0};
    json_begin_object(&json, NULL);
    tally_to_json(&json, &report->summary.tally);
    json_begin_array(&json, "verdicts");
    LIST_EACH (const struct flakiness, verdict, &report->verdicts)
        verdict_to_json(&json, verdict);
    json_end_array(&json);
    json_begin_array(&json, "hosts");
    LIST_EACH (const struct host_summary, host, &report->summary.hosts) {
        json_begin_object(&json, NULL);
        json_string(&json, "host", host->name);
        tally_to_json(&json, &host->tally);
        json_end_object(&json);
    }
    json_end_array(&json);
    json_begin_array(&json, "projects");
    LIST_EACH (const struct project_summary, project, &report->summary.projects)
        project_to_json(&json, project);
    json_end_array(&json);
    if (with_timelines)
        timelines_to_json(&json, "timelines", &report->timelines);
    json_end_object(&json);
    return json.data;
}

const char *report_to_json(const struct report *report)
{
    return to_json(report, false);
}

const char *report_to_html(const struct report *report, const char *page)
{
    /* With no < in it, nothing in the data can end its script element. */
    return str_replace(page, "@REPORT@", str_replace(to_json(report, true), "<", "\\u003c"));
}

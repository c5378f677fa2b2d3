#include "wrapper/diagnosis/timeline.h"

#include "cache/secrets.h"
#include "wrapper/base/json.h"
#include "wrapper/base/system.h"

#include <stdlib.h>

struct candidate {
    const char *project;
    const struct build_summary *build;
};

static int latest_first(const void *a, const void *b)
{
    const int64_t first = ((const struct candidate *)a)->build->tally.end_us;
    const int64_t second = ((const struct candidate *)b)->build->tally.end_us;
    return (first < second) - (first > second);
}

/* When each lane becomes free. */
struct lanes LIST(int64_t);

static size_t take_lane(struct lanes *lanes, int64_t start_us, int64_t duration_us)
{
    size_t lane = 0;
    while (lane < lanes->count && lanes->at[lane] > start_us)
        lane++;
    if (lane == lanes->count)
        LIST_PUSH(lanes, 0);
    lanes->at[lane] = start_us + duration_us;
    return lane;
}

struct ids LIST(int64_t);

static void note_id(const struct brief *call, void *context)
{
    if (!call->probe || call->crashes)
        LIST_PUSH((struct ids *)context, call->id);
}

static int by_start(const void *a, const void *b)
{
    const int64_t first = ((const struct span *)a)->start_us;
    const int64_t second = ((const struct span *)b)->start_us;
    return (first > second) - (first < second);
}

static bool read_timeline(struct timeline *timeline, struct cache *cache, struct log_filter filter)
{
    filter.project = timeline->project;
    filter.host = timeline->build->host;
    filter.buildless = !*timeline->build->id;
    filter.build = filter.buildless ? NULL : timeline->build->id;
    filter.since_us = timeline->build->tally.start_us;
    struct ids ids = {0};
    const bool read = log_each_brief(cache, &filter, note_id, &ids);
    struct lanes lanes = {0};
    for (size_t i = ids.count; i-- > 0;) {
        struct record record = log_fetch(cache, ids.at[i]);
        secrets_mask(&record);
        if (record.stages.count)
            qsort(record.stages.at, record.stages.count, sizeof(struct span), by_start);
        if (record.id)
            LIST_PUSH(&timeline->calls,
                      (struct placed_call){record,
                                           take_lane(&lanes, record.start_us, record.duration_us)});
    }
    timeline->lanes = lanes.count;
    return read;
}

bool timelines_read(struct timelines *timelines, struct cache *cache,
                    const struct log_filter *filter, const struct summary *summary)
{
    struct LIST(struct candidate) candidates = {0};
    LIST_EACH (const struct project_summary, project, &summary->projects)
        for (size_t i = 0; i < project->builds.count && i < TIMELINE_BUILD_LIMIT; i++)
            LIST_PUSH(&candidates, (struct candidate){project->folder, &project->builds.at[i]});
    if (candidates.count)
        qsort(candidates.at, candidates.count, sizeof *candidates.at, latest_first);

    struct log_filter limited = *filter;
    limited.limit = TIMELINE_CALL_LIMIT;
    int64_t calls = 0;
    for (size_t i = 0; i < candidates.count && i < TIMELINE_BUILD_LIMIT; i++) {
        struct timeline timeline = {candidates.at[i].project, candidates.at[i].build, {0}, 0};
        calls += timeline.build->tally.calls;
        if (i && calls > TIMELINE_ENOUGH_CALLS)
            break;
        if (!read_timeline(&timeline, cache, limited))
            return false;
        if (timeline.calls.count)
            LIST_PUSH(timelines, timeline);
    }
    return true;
}

static const char *title_of(const struct timeline *timeline)
{
    const struct build_summary *build = timeline->build;
    return str_format("%s, %s, %s on %s", timeline->project,
                      *build->id ? str_format("build %s", build->id) : "outside any build",
                      system_local_time(build->tally.start_us / 1000000), build->host);
}

static const char *unit_of(const struct record *record)
{
    return unit_in_project(record->project, record->cwd, record->unit);
}

static bool same_stage(struct stage a, struct stage b)
{
    return a.kind == b.kind && a.arch == b.arch;
}

/* Run again after a crash, as opposed to after a repair. */
static bool is_retry(const struct record *record, const struct span *span)
{
    bool crashed = false;
    LIST_EACH (const struct crash, crash, &record->crashes)
        crashed =
            crashed || (same_stage(crash->stage, span->stage) && crash->time_us <= span->start_us);
    for (const struct span *earlier = span; crashed && earlier > record->stages.at;)
        if (same_stage((--earlier)->stage, span->stage))
            return earlier->status != 0;
    return false;
}

static void call_to_json(struct text *json, const struct placed_call *call, int64_t origin_us)
{
    const struct record *record = &call->record;
    json_begin_object(json, NULL);
    json_number(json, "id", record->id);
    json_string(json, "unit", unit_of(record));
    json_number(json, "lane", (int64_t)call->lane);
    json_number(json, "start_us", record->start_us - origin_us);
    json_number(json, "duration_us", record->duration_us);
    json_number(json, "peak_kb", record->peak_kb);
    json_string(json, "outcome", outcome_name(record->outcome));
    json_string(json, "error", record->error);
    json_begin_array(json, "crashes");
    LIST_EACH (const struct crash, crash, &record->crashes) {
        json_begin_object(json, NULL);
        json_string(json, "stage", stage_describe(crash->stage));
        json_string(json, "nature", crash_nature_name(crash->nature));
        json_string(json, "message", crash->message);
        json_number(json, "time_us", crash->time_us - origin_us);
        json_number(json, "reruns", crash->reruns);
        json_end_object(json);
    }
    json_end_array(json);
    json_begin_array(json, "stages");
    LIST_EACH (const struct span, span, &record->stages) {
        json_begin_object(json, NULL);
        json_string(json, "stage", stage_name(span->stage.kind));
        json_number(json, "start_us", span->start_us - origin_us);
        json_number(json, "duration_us", span->duration_us);
        if (is_retry(record, span))
            json_bool(json, "retry", true);
        if (span->status)
            json_bool(json, "failed", true);
        json_end_object(json);
    }
    json_end_array(json);
    json_end_object(json);
}

void timelines_to_json(struct text *json, const char *key, const struct timelines *timelines)
{
    json_begin_array(json, key);
    LIST_EACH (const struct timeline, timeline, timelines) {
        json_begin_object(json, NULL);
        json_string(json, "title", title_of(timeline));
        json_number(json, "lanes", (int64_t)timeline->lanes);
        json_number(json, "left_out",
                    timeline->build->tally.calls - (int64_t)timeline->calls.count);
        json_begin_array(json, "calls");
        LIST_EACH (const struct placed_call, call, &timeline->calls)
            call_to_json(json, call, timeline->calls.at[0].record.start_us);
        json_end_array(json);
        json_end_object(json);
    }
    json_end_array(json);
}

/* Spans of one track must nest, so each lane has a track for its calls and more for their stages.
 */
enum { TRACKS_PER_LANE = 1000 };

struct tracer {
    struct text json;
    int64_t process;
    int64_t origin_us;
};

/* Leaves the event open, inside its arguments. A negative duration is none. */
static void begin_event(struct tracer *tracer, const char *phase, const char *category,
                        const char *name, size_t track, int64_t start_us, int64_t duration_us)
{
    struct text *json = &tracer->json;
    json_begin_object(json, NULL);
    json_string(json, "ph", phase);
    json_string(json, "cat", category);
    json_string(json, "name", name);
    json_number(json, "pid", tracer->process);
    json_number(json, "tid", (int64_t)track);
    json_number(json, "ts", start_us > tracer->origin_us ? start_us - tracer->origin_us : 0);
    if (duration_us >= 0)
        json_number(json, "dur", duration_us);
    json_begin_object(json, "args");
}

static void end_event(struct tracer *tracer)
{
    json_end_object(&tracer->json);
    json_end_object(&tracer->json);
}

static void trace_name(struct tracer *tracer, const char *kind, size_t track, const char *name)
{
    begin_event(tracer, "M", "__metadata", kind, track, 0, -1);
    json_string(&tracer->json, "name", name);
    end_event(tracer);
}

static void trace_call(struct tracer *tracer, const struct placed_call *call,
                       struct lanes *stage_tracks)
{
    struct text *json = &tracer->json;
    const struct record *record = &call->record;
    const size_t track = (call->lane + 1) * TRACKS_PER_LANE;
    const char *unit = unit_of(record);
    begin_event(tracer, "X", "call", unit, track, record->start_us, record->duration_us);
    json_number(json, "id", record->id);
    json_string(json, "outcome", outcome_name(record->outcome));
    end_event(tracer);
    LIST_EACH (const struct crash, crash, &record->crashes) {
        begin_event(tracer, "i", "crash", str_format("crash of %s", stage_describe(crash->stage)),
                    track, crash->time_us, -1);
        json_string(json, "nature", crash_nature_name(crash->nature));
        json_string(json, "message", crash->message);
        end_event(tracer);
    }
    LIST_EACH (const struct span, span, &record->stages) {
        const size_t known = stage_tracks->count;
        const size_t own = take_lane(stage_tracks, span->start_us, span->duration_us);
        if (own == known)
            trace_name(tracer, "thread_name", track + 1 + own,
                       str_format("job %zu stages", call->lane + 1));
        begin_event(tracer, "X", "stage", stage_describe(span->stage), track + 1 + own,
                    span->start_us, span->duration_us);
        json_string(json, "unit", unit);
        json_number(json, "peak_kb", span->peak_kb);
        json_number(json, "status", span->status);
        json_bool(json, "retry", is_retry(record, span));
        end_event(tracer);
    }
}

const char *timelines_to_trace(const struct timelines *timelines)
{
    struct tracer tracer = {0};
    json_begin_object(&tracer.json, NULL);
    json_begin_array(&tracer.json, "traceEvents");
    LIST_EACH (const struct timeline, timeline, timelines) {
        struct lanes *stage_tracks = mem_alloc(timeline->lanes * sizeof *stage_tracks);
        tracer.process++;
        tracer.origin_us = timeline->calls.at[0].record.start_us;
        trace_name(&tracer, "process_name", 0, title_of(timeline));
        for (size_t lane = 1; lane <= timeline->lanes; lane++)
            trace_name(&tracer, "thread_name", lane * TRACKS_PER_LANE, str_format("job %zu", lane));
        LIST_EACH (const struct placed_call, call, &timeline->calls)
            trace_call(&tracer, call, &stage_tracks[call->lane]);
    }
    json_end_array(&tracer.json);
    json_end_object(&tracer.json);
    text_add_char(&tracer.json, '\n');
    return tracer.json.data;
}

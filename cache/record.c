#include "cache/record.h"

#include "wrapper/base/json.h"

#include <time.h>

static const char *const outcome_names[OUTCOME_COUNT] = {"ok", "recovered", "failed", "crashed"};
static const char *const nature_names[CRASH_NATURE_COUNT] = {"flaky", "repeatable", "memory",
                                                             "untried"};

const char *outcome_name(enum outcome outcome)
{
    return outcome_names[outcome];
}

bool outcome_from_name(const char *name, enum outcome *outcome)
{
    for (enum outcome each = OUTCOME_OK; each < OUTCOME_COUNT; each++) {
        if (str_equal(outcome_names[each], name)) {
            *outcome = each;
            return true;
        }
    }
    return false;
}

const char *crash_nature_name(enum crash_nature nature)
{
    return nature_names[nature];
}

bool crash_nature_from_name(const char *name, enum crash_nature *nature)
{
    for (enum crash_nature each = CRASH_FLAKY; each < CRASH_NATURE_COUNT; each++) {
        if (str_equal(nature_names[each], name)) {
            *nature = each;
            return true;
        }
    }
    return false;
}

const char *record_bundle(const struct record *record)
{
    const char *bundle = NULL;
    LIST_EACH (const struct crash, crash, &record->crashes)
        bundle = crash->bundle ? crash->bundle : bundle;
    return bundle;
}

void changes_to_json(struct text *json, const char *key, const struct changes *changes)
{
    json_begin_array(json, key);
    LIST_EACH (const struct change, change, changes) {
        json_begin_object(json, NULL);
        json_string(json, "rule", change->rule);
        json_string(json, "detail", change->detail);
        json_string(json, "reason", change->reason);
        json_string(json, "fix", change->fix);
        if (change->file) {
            json_string(json, "file", change->file);
            json_number(json, "line", change->line);
        }
        json_end_object(json);
    }
    json_end_array(json);
}

static void sites_to_json(struct text *json, const char *key, const struct sites *sites)
{
    json_begin_array(json, key);
    LIST_EACH (const struct site, site, sites) {
        json_begin_object(json, NULL);
        json_string(json, "rule", site->rule);
        json_string(json, "file", site->file);
        json_number(json, "line", site->line);
        json_string(json, "detail", site->words);
        json_end_object(json);
    }
    json_end_array(json);
}

static void flags_to_json(struct text *json, const struct flag_changes *flags)
{
    json_begin_array(json, "flags");
    LIST_EACH (const struct flag_change, flag, flags) {
        json_begin_object(json, NULL);
        json_string(json, "rule", flag->rule);
        json_string(json, "old", flag->old);
        json_words(json, "new", &flag->with);
        json_end_object(json);
    }
    json_end_array(json);
}

static void begin_stage(struct text *json, struct stage stage)
{
    json_begin_object(json, NULL);
    json_string(json, "stage", stage_name(stage.kind));
    if (stage.arch)
        json_number(json, "arch", stage.arch);
}

static void crashes_to_json(struct text *json, const struct crashes *crashes)
{
    json_begin_array(json, "crashes");
    LIST_EACH (const struct crash, crash, crashes) {
        begin_stage(json, crash->stage);
        json_string(json, "nature", crash_nature_name(crash->nature));
        json_string(json, "message", crash->message);
        json_number(json, "time_us", crash->time_us);
        json_number(json, "reruns", crash->reruns);
        json_bool(json, "overcome", crash->overcome);
        json_string(json, "workaround", crash->workaround);
        json_string(json, "bundle", crash->bundle);
        json_end_object(json);
    }
    json_end_array(json);
}

static void spans_to_json(struct text *json, const struct spans *spans)
{
    json_begin_array(json, "stages");
    LIST_EACH (const struct span, span, spans) {
        begin_stage(json, span->stage);
        json_number(json, "start_us", span->start_us);
        json_number(json, "duration_us", span->duration_us);
        json_number(json, "peak_kb", span->peak_kb);
        json_number(json, "status", span->status);
        json_end_object(json);
    }
    json_end_array(json);
}

const char *file_digest(const struct text *content)
{
    const uint64_t hash = hash_bytes(HASH_START, text_string(content), content->size);
    return str_format("%.10s", hash_name(hash ^ hash << 32));
}

static void inputs_to_json(struct text *json, const struct call_inputs *inputs)
{
    json_begin_object(json, "inputs");
    json_string(json, "command", inputs->command);
    json_string(json, "files", inputs->files);
    json_words(json, "digests", &inputs->digests);
    json_begin_object(json, "newest");
    LIST_EACH (const struct written_file, file, &inputs->newest)
        json_number(json, file->path, file->modified_us);
    json_end_object(json);
    json_string(json, "missing", inputs->missing);
    json_words(json, "outputs", &inputs->outputs);
    json_begin_object(json, "surroundings");
    LIST_EACH (const struct surrounding, each, &inputs->surroundings)
        json_string(json, each->name, each->value);
    json_end_object(json);
    json_number(json, "build_start_us", inputs->build_start_us);
    json_bool(json, "could_not_write", inputs->could_not_write);
    json_end_object(json);
}

static const char *utc_time(int64_t microseconds)
{
    const time_t seconds = (time_t)(microseconds / 1000000);
    const struct tm *parts = gmtime(&seconds);
    char buffer[64];
    return parts && strftime(buffer, sizeof buffer, "%Y-%m-%dT%H:%M:%SZ", parts) ? str_copy(buffer)
                                                                                 : NULL;
}

const char *record_to_json(const struct record *record)
{
    struct text json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "uid", record->uid);
    json_string(&json, "time", utc_time(record->start_us));
    json_number(&json, "start_us", record->start_us);
    json_number(&json, "duration_us", record->duration_us);
    json_number(&json, "peak_kb", record->peak_kb);
    if (record->memory_kb)
        json_number(&json, "memory_kb", record->memory_kb);
    json_string(&json, "version", record->version);
    json_string(&json, "commit", record->commit);
    json_string(&json, "host", record->host);
    json_string(&json, "cwd", record->cwd);
    json_string(&json, "project", record->project);
    json_string(&json, "build", record->build);
    json_string(&json, "unit", record->unit);
    json_bool(&json, "probe", record->probe);
    json_words(&json, "argv", &record->argv);
    if (record->final_argv.count)
        json_words(&json, "final_argv", &record->final_argv);
    else
        json_string(&json, "final_argv", NULL);
    json_string(&json, "toolkit", record->toolkit);
    json_words(&json, "gpus", &record->gpus);
    json_string(&json, "outcome", outcome_name(record->outcome));
    json_number(&json, "status", record->status);
    json_number(&json, "attempts", record->attempts);
    json_string(&json, "error", record->error);
    json_string(&json, "bundle", record_bundle(record));
    changes_to_json(&json, "changes", &record->changes);
    changes_to_json(&json, "warnings", &record->warnings);
    json_bool(&json, "legacy_on", record->legacy_on);
    if (record->has_places) {
        json_bool(&json, "supervised", record->supervised);
        sites_to_json(&json, "places", &record->places);
        flags_to_json(&json, &record->flags);
    }
    crashes_to_json(&json, &record->crashes);
    spans_to_json(&json, &record->stages);
    if (record->inputs.command)
        inputs_to_json(&json, &record->inputs);
    json_end_object(&json);
    return text_string(&json);
}

#include "wrapper/diagnosis/run_summary_json.h"

#include "cache/secrets.h"
#include "wrapper/base/json.h"
#include "wrapper/base/map.h"
#include "wrapper/diagnosis/failed_call.h"

struct rule_count {
    const char *name;
    int64_t calls;
};

struct counts {
    struct cache *cache;
    int64_t calls, repaired, retried, failed, warned;
    struct map rule_names;
    struct LIST(struct rule_count) rules;
    struct text problems;
};

static void add_problem(struct text *json, const struct record *call)
{
    json_begin_object(json, NULL);
    json_number(json, "id", call->id);
    json_string(json, "cwd", call->cwd);
    json_string(json, "unit", call->unit);
    json_string(json, "outcome", outcome_name(call->outcome));
    json_string(json, "error", call->error);
    json_number(json, "crashes", (int64_t)call->crashes.count);
    changes_to_json(json, "warnings", &call->warnings);
    json_end_object(json);
}

static void count_repairs(struct counts *counts, const struct changes *changes)
{
    counts->repaired += changes->count > 0;
    LIST_EACH (const struct change, change, changes) {
        const size_t number = map_number(&counts->rule_names, 0, change->rule);
        if (number == counts->rules.count)
            LIST_PUSH(&counts->rules, (struct rule_count){change->rule, 0});
        counts->rules.at[number].calls++;
    }
}

static void add_call(const struct brief *brief, void *context)
{
    struct counts *counts = context;
    if (brief->probe)
        return;
    counts->calls++;
    if (brief->outcome == OUTCOME_OK && !*brief->rules)
        return;
    struct record call = log_fetch(counts->cache, brief->id);
    secrets_mask(&call);
    const bool failed = call_has_failed(&call);
    counts->failed += failed;
    counts->retried += call.crashes.count > 0;
    counts->warned += !failed && call.warnings.count;
    if (!failed)
        count_repairs(counts, &call.changes);
    if (failed || call.crashes.count || call.warnings.count)
        add_problem(&counts->problems, &call);
}

static void add_counts(struct text *json, const struct counts *counts)
{
    json_number(json, "calls", counts->calls);
    json_number(json, "repaired", counts->repaired);
    json_number(json, "retried", counts->retried);
    json_number(json, "warned", counts->warned);
    json_number(json, "failed", counts->failed);
    json_begin_object(json, "rules");
    LIST_EACH (const struct rule_count, rule, &counts->rules)
        json_number(json, rule->name, rule->calls);
    json_end_object(json);
    json_raw(json, "problems", str_format("[%s]", text_string(&counts->problems)));
}

const char *summary_to_json(struct cache *cache, const char *build, int status)
{
    struct counts counts = {.cache = cache};
    const struct log_filter filter = {.build = build, .oldest_first = true};
    struct text json = {0};
    json_begin_object(&json, NULL);
    json_string(&json, "build", build);
    json_number(&json, "status", status);
    if (log_each_brief(cache, &filter, add_call, &counts))
        add_counts(&json, &counts);
    else
        json_string(&json, "log_error", cache_trouble(cache));
    json_end_object(&json);
    text_add_char(&json, '\n');
    return text_string(&json);
}

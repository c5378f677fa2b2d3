#include "wrapper/diagnosis/mixed_outcomes.h"

#include "wrapper/base/map.h"
#include "wrapper/base/path.h"

enum { MOST_OF_EACH = 50 };

struct ids LIST(int64_t);

struct command_calls {
    struct ids failures;
    struct ids passes;
};

struct search {
    struct cache *cache;
    struct map names; /* of the units that have failed, without their folders */
    struct LIST(bool) name_failed;
    struct map commands;
    struct LIST(struct command_calls) calls;
};

static bool *has_failed(struct search *search, const char *unit)
{
    const size_t number = map_number(&search->names, 0, path_name(unit));
    if (number == search->name_failed.count)
        LIST_PUSH(&search->name_failed, false);
    return &search->name_failed.at[number];
}

/* NULL for a call whose inputs are not known. */
static struct command_calls *calls_like(struct search *search, const struct brief *call)
{
    const char *command = call->probe ? NULL : log_command_hash(search->cache, call->id);
    if (!command)
        return NULL;
    const size_t number = map_number(&search->commands, 0, command);
    if (number == search->calls.count)
        LIST_PUSH(&search->calls, (struct command_calls){0});
    return &search->calls.at[number];
}

static void add_failure(const struct brief *call, void *context)
{
    struct command_calls *calls = calls_like(context, call);
    if (calls && calls->failures.count < MOST_OF_EACH) {
        LIST_PUSH(&calls->failures, call->id);
        *has_failed(context, call->unit) = true;
    }
}

/* The name is tested first, so that most records are never read. */
static void add_pass(const struct brief *call, void *context)
{
    const bool passed = call->outcome == OUTCOME_OK || call->outcome == OUTCOME_RECOVERED;
    struct command_calls *calls =
        passed && *has_failed(context, call->unit) ? calls_like(context, call) : NULL;
    if (calls && calls->failures.count && calls->passes.count < MOST_OF_EACH)
        LIST_PUSH(&calls->passes, call->id);
}

static struct records fetch(struct cache *cache, const struct ids *ids)
{
    struct records records = {0};
    LIST_EACH (const int64_t, id, ids) {
        const struct record record = log_fetch(cache, *id);
        if (record.inputs.command)
            LIST_PUSH(&records, record);
    }
    return records;
}

bool mixed_outcomes_read(struct mixed_outcomes *found, struct cache *cache,
                         const struct log_filter *filter)
{
    struct search search = {.cache = cache};
    struct log_filter failed = *filter;
    failed.by_outcome = true;
    failed.outcome = OUTCOME_FAILED;
    if (!log_each_brief(cache, &failed, add_failure, &search) ||
        (search.calls.count && !log_each_brief(cache, filter, add_pass, &search)))
        return false;
    LIST_EACH (const struct command_calls, calls, &search.calls)
        if (calls->passes.count)
            LIST_PUSH(found, (struct mixed_outcome){fetch(cache, &calls->failures),
                                                    fetch(cache, &calls->passes)});
    return true;
}

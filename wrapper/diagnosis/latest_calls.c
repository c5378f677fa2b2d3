#include "wrapper/diagnosis/latest_calls.h"

#include "wrapper/base/map.h"

struct search {
    struct map units;
    struct words builds; /* the latest of each unit */
    struct call_ids *ids;
};

static void add_call(const struct brief *call, void *context)
{
    struct search *search = context;
    if (call->probe)
        return;
    const size_t unit =
        map_number(&search->units, (size_t)hash_string(HASH_START, call->cwd), call->unit);
    const bool is_new = unit == search->builds.count;
    if (is_new)
        words_add(&search->builds, str_copy(call->build));
    if (is_new || (*call->build && str_equal(call->build, search->builds.at[unit])))
        LIST_PUSH(search->ids, call->id);
}

bool latest_calls_read(struct call_ids *ids, struct cache *cache, const struct log_filter *filter)
{
    return log_each_brief(cache, filter, add_call, &(struct search){.ids = ids});
}

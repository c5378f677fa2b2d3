#include "wrapper/diagnosis/latest_calls.h"

#include "wrapper/base/map.h"
#include "wrapper/cuda/unit.h"
#include "wrapper/diagnosis/summary.h"

/* The latest build of each source in each working folder. */
struct latest_builds {
    struct map sources;
    struct words builds;
};

struct search {
    struct cache *cache;
    struct latest_builds of_any_call;
    struct latest_builds of_compiles;
    struct text sources; /* of the call that is being read, one on each line */
    struct latest_calls *calls;
};

/* Returns whether the call only preprocesses. The whole record is too large to keep. */
static bool read_sources(struct search *search, const struct brief *call)
{
    text_clear(&search->sources);
    text_format(&search->sources, "%s\n", call->unit);
    const struct mem_mark mark = mem_mark();
    const struct words argv = log_fetch(search->cache, call->id).argv;
    bool preprocesses = false;
    for (size_t i = 1; i < argv.count; i++) {
        const char *word = argv.at[i];
        if (str_starts(argv.at[i - 1], "-X") || str_among(argv.at[i - 1], "-o -include -MT"))
            continue;
        preprocesses |= str_among(word, "-E -M -MM --preprocess --generate-dependencies "
                                        "--generate-nonsystem-dependencies");
        const enum input_kind kind = *word == '-' ? INPUT_OTHER : input_kind_of(word);
        if ((kind == INPUT_CUDA || kind == INPUT_HOST_SOURCE) && !str_equal(word, call->unit))
            text_format(&search->sources, "%s\n", word);
    }
    mem_release(mark);
    return preprocesses;
}

static bool is_latest(struct latest_builds *latest, const struct brief *call, const char *path)
{
    const size_t source =
        map_number(&latest->sources, (size_t)hash_string(HASH_START, call->cwd), path);
    if (source < latest->builds.count)
        return *call->build && str_equal(call->build, latest->builds.at[source]);
    words_add(&latest->builds, str_copy(call->build));
    return true;
}

static void add_call(const struct brief *call, void *context)
{
    struct search *search = context;
    if (call->probe)
        return;
    const bool preprocesses = read_sources(search, call);
    const struct words sources = words_split(text_string(&search->sources), "\n");
    struct latest_call found = {.id = call->id};
    WORDS_EACH (source, &sources) {
        const char *path = latest_call_path(call->cwd, *source);
        const bool is_last_call = is_latest(&search->of_any_call, call, path);
        if (!(preprocesses ? is_last_call : is_latest(&search->of_compiles, call, path)))
            words_add(&found.superseded, path);
    }
    if (found.superseded.count < sources.count)
        LIST_PUSH(search->calls, found);
}

const char *latest_call_path(const char *cwd, const char *source)
{
    return unit_in_project("/", cwd, source);
}

bool latest_calls_read(struct latest_calls *calls, struct cache *cache,
                       const struct log_filter *filter)
{
    return log_each_brief(cache, filter, add_call,
                          &(struct search){.cache = cache, .calls = calls});
}

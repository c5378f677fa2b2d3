#include "wrapper/diagnosis/build_races.h"

#include "wrapper/base/path.h"
#include "wrapper/cuda/unit.h"

struct period {
    int64_t from_us;
    int64_t to_us;
};

static struct period period_of_call(const struct record *call)
{
    return (struct period){call->start_us, call->start_us + call->duration_us};
}

static bool is_within(struct period period, int64_t time_us)
{
    return time_us >= period.from_us && time_us <= period.to_us;
}

/* From its start, or else its first call, to the end of its last call. */
static struct period period_of_build(const struct record *call, const struct summary *summary)
{
    struct period period = period_of_call(call);
    LIST_EACH (const struct project_summary, project, &summary->projects)
        LIST_EACH (const struct build_summary, build, &project->builds)
            if (str_equal(project->folder, call->project) && str_equal(build->id, call->build) &&
                str_equal(build->host, call->host))
                period = (struct period){build->tally.start_us, build->tally.end_us};
    if (call->inputs.build_start_us)
        period.from_us = call->inputs.build_start_us;
    return period;
}

const struct written_file *written_during(const struct record *call)
{
    LIST_EACH (const struct written_file, file, &call->inputs.newest)
        if (is_within(period_of_call(call), file->modified_us))
            return file;
    return NULL;
}

/* A missing library is named without its extension. */
static const struct written_file *find_input(const struct record *pass, const char *missing)
{
    LIST_EACH (const struct written_file, file, &pass->inputs.newest)
        if (str_equal(path_name(file->path), path_name(missing)) ||
            str_equal(path_stem(file->path), missing))
            return file;
    return NULL;
}

static enum lateness lateness_of(const struct record *failure, const struct record *pass,
                                 int64_t written_us, const struct summary *summary)
{
    /* The job that writes it may outlast the last compile. Nobody edits a file that quickly. */
    enum { LAST_JOB_US = 2000000 };
    const struct period rest = {failure->start_us,
                                period_of_build(failure, summary).to_us + LAST_JOB_US};
    if (failure->build && str_equal(failure->host, pass->host) && is_within(rest, written_us))
        return LATE_IN_FAILED_BUILD;
    const struct period before = {period_of_build(pass, summary).from_us, pass->start_us};
    return pass->build && is_within(before, written_us) ? LATE_IN_PASSING_BUILD : LATE_NEVER;
}

struct late_input late_input_of(const struct record *failure, const struct records *passes,
                                const struct summary *summary)
{
    const struct written_file *changing = written_during(failure);
    const char *missing = failure->inputs.missing;
    const struct record *later = NULL;
    LIST_EACH (const struct record, pass, passes) {
        if (changing && str_equal(failure->inputs.files, pass->inputs.files))
            return (struct late_input){LATE_DURING_CALL, changing->path, pass};
        const struct written_file *file = missing ? find_input(pass, missing) : NULL;
        if (!file)
            continue;
        enum lateness lateness = lateness_of(failure, pass, file->modified_us, summary);
        if (pass->start_us > failure->start_us)
            later = pass;
        else if (!lateness && later && str_equal(later->inputs.files, pass->inputs.files))
            lateness = LATE_BETWEEN_PASSES;
        if (lateness)
            return (struct late_input){lateness, file->path, pass};
    }
    return (struct late_input){0};
}

struct writer {
    int64_t id;
    struct period period;
    const char *path;
};

struct writer_search {
    struct cache *cache;
    struct period period;
    struct words paths;
    struct LIST(struct writer) writers;
};

static const char *full_path(const struct record *call, const char *path)
{
    return unit_in_project("/", call->cwd, path);
}

static void add_writers(const struct brief *brief, void *context)
{
    struct writer_search *search = context;
    if (brief->probe || brief->start_us + brief->duration_us < search->period.from_us)
        return;
    const struct record call = log_fetch(search->cache, brief->id);
    WORDS_EACH (output, &call.inputs.outputs)
        if (words_contain(&search->paths, full_path(&call, *output)))
            LIST_PUSH(&search->writers,
                      (struct writer){call.id, period_of_call(&call), full_path(&call, *output)});
}

struct shared_output shared_output_of(const struct record *failure, const struct summary *summary,
                                      struct cache *cache)
{
    struct writer_search search = {.cache = cache, .period = period_of_call(failure)};
    WORDS_EACH (output, &failure->inputs.outputs)
        words_add(&search.paths, full_path(failure, *output));
    WORDS_EACH (word, &failure->argv) {
        if (input_kind_of(*word) == INPUT_BINARY &&
            words_add_once(&search.paths, full_path(failure, *word)))
            search.period.from_us = period_of_build(failure, summary).from_us;
    }
    const struct log_filter filter = {.host = failure->host,
                                      .since_us = search.period.from_us - summary->tally.longest_us,
                                      .until_us = search.period.to_us,
                                      .oldest_first = true};
    (void)log_each_brief(cache, &filter, add_writers, &search);
    LIST_EACH (const struct writer, a, &search.writers)
        LIST_EACH (const struct writer, b, &search.writers)
            if (a < b && a->id != b->id && str_equal(a->path, b->path) &&
                is_within(a->period, b->period.from_us))
                return (struct shared_output){str_format("/%s", a->path), {a->id, b->id}};
    return (struct shared_output){0};
}

#include "wrapper/diagnosis/flakiness.h"

#include "wrapper/base/display.h"
#include "wrapper/base/map.h"

#include <inttypes.h>
#include <string.h>

const char *culprit_name(enum culprit culprit)
{
    static const char *const names[] = {[CULPRIT_MACHINE] = "machine",
                                        [CULPRIT_MEMORY] = "memory",
                                        [CULPRIT_COMPILER] = "compiler-bug",
                                        [CULPRIT_ORDER] = "build-order",
                                        [CULPRIT_SHARED_OUTPUT] = "shared-output",
                                        [CULPRIT_DISK] = "disk",
                                        [CULPRIT_TOOLKIT] = "toolkit",
                                        [CULPRIT_ENVIRONMENT] = "environment",
                                        [CULPRIT_UNCLEAR] = "unclear"};
    return names[culprit];
}

/* Crashes that have something in common, oldest first. */
struct group LIST(const struct logged_crash *);

struct groups {
    struct map numbers;
    struct LIST(struct group) list;
};

static void groups_add(struct groups *groups, const char *key, const struct logged_crash *crash)
{
    const size_t number = map_number(&groups->numbers, 0, key);
    if (number == groups->list.count)
        LIST_PUSH(&groups->list, (struct group){0});
    LIST_PUSH(&groups->list.at[number], crash);
}

static const struct logged_crash *latest(const struct group *group)
{
    return group->at[group->count - 1];
}

static const char *file_of(const struct logged_crash *crash)
{
    return unit_in_project(crash->project, crash->cwd, crash->unit);
}

/* The same on every machine, wherever it has its checkout. */
static const char *place_of(const struct logged_crash *crash)
{
    const char *message = str_replace(crash->crash.message, crash->project, "");
    const struct text steady = stage_without_temporary_names(message, strlen(message));
    return str_format("%s\n%s\n%s", file_of(crash), stage_describe(crash->crash.stage),
                      text_string(&steady));
}

static const char *stage_of(const struct logged_crash *crash)
{
    return stage_name(crash->crash.stage.kind);
}

static const char *host_of(const struct logged_crash *crash)
{
    return crash->host;
}

static struct words distinct(const struct group *group,
                             const char *(*aspect)(const struct logged_crash *))
{
    struct words values = {0};
    struct map seen = {0};
    for (size_t i = group->count; i-- > 0;) {
        const char *value = aspect(group->at[i]);
        if (map_number(&seen, 0, value) == values.count)
            words_add(&values, value);
    }
    return values;
}

static int64_t count_overcome(const struct group *group)
{
    int64_t count = 0;
    for (size_t i = 0; i < group->count; i++)
        count += group->at[i]->crash.overcome;
    return count;
}

static bool any_repeatable(const struct group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->at[i]->crash.nature == CRASH_REPEATABLE)
            return true;
    return false;
}

static struct tally host_tally(const struct summary *summary, const char *name)
{
    LIST_EACH (const struct host_summary, host, &summary->hosts)
        if (str_equal(host->name, name))
            return host->tally;
    return (struct tally){0};
}

static const char *compiler_bug_advice(const struct logged_crash *last, bool repeatable)
{
    /* Windows has neither `workaround` nor `reduce`. */
    if (is_windows_path(last->cwd))
        return str_format("%sTry another toolkit version. `nvcc-safe show %" PRId64
                          "` names the reproducer for a bug report.",
                          repeatable ? "Retrying will not help. " : "", last->id);
    return str_format("%sTry another toolkit version. `nvcc-safe reduce %" PRId64
                      "`, on the machine that crashed, shrinks the reproducer for a bug report.",
                      repeatable ? "Retrying will not help; NVCC_SAFE_WORKAROUND=on tries "
                                   "less optimisation. "
                                 : "",
                      last->id);
}

static struct flakiness compiler_bug(const struct group *place)
{
    const struct logged_crash *last = latest(place);
    const struct words hosts = distinct(place, host_of);
    const bool repeatable = any_repeatable(place);
    return (struct flakiness){
        .culprit = CULPRIT_COMPILER,
        .headline = str_format("A compiler bug: %s crashes on %s",
                               stage_describe(last->crash.stage), file_of(last)),
        .evidence = str_format("%s at this one place, on %s. %s: %s",
                               counted((int64_t)place->count, "crash"), some_of(&hosts, 3),
                               repeatable ? "It happened again each time the stage was rerun"
                                          : "It is intermittent, but always in this file and stage",
                               last->crash.message),
        .next_step = compiler_bug_advice(last, repeatable),
        .crashes = (int64_t)place->count};
}

/* For one host's crashes that are not all in one place. */
static struct flakiness wandering(const struct summary *summary, const struct group *crashes,
                                  size_t wandering_everywhere)
{
    enum { ENOUGH_CRASHES = 3 };
    const struct logged_crash *last = latest(crashes);
    const struct words files = distinct(crashes, file_of);
    const struct words stages = distinct(crashes, stage_of);
    const bool enough = crashes->count >= ENOUGH_CRASHES;
    /* Only the target or the wording differs, as when the message has an address in it. */
    if (enough && files.count == 1 && stages.count == 1)
        return compiler_bug(crashes);
    const int64_t calls = host_tally(summary, last->host).calls;
    struct text evidence = {0};
    text_format(&evidence, "%s in %s, over %s (%s) in %s; %" PRId64 " went away on a retry.",
                counted((int64_t)crashes->count, "crash"), counted(calls, "call"),
                counted((int64_t)files.count, "file"), some_of(&files, 3), some_of(&stages, 4),
                count_overcome(crashes));
    if (summary->hosts.count > 1)
        text_format(&evidence, " The other machines had %zu like them in %s.",
                    wandering_everywhere - crashes->count,
                    counted(summary->tally.calls - calls, "call"));
    if (files.count < 2)
        return (struct flakiness){
            .culprit = CULPRIT_UNCLEAR,
            .headline = enough ? str_format("Crashes on %s are in one file, but not in one stage",
                                            last->host)
                               : str_format("Too few crashes on %s to find the cause", last->host),
            .evidence = evidence.data,
            .next_step = str_format(
                "Build a few more times and run the report again. `nvcc-safe replay %" PRId64
                "` runs the stage that crashed again.",
                last->id),
            .crashes = (int64_t)crashes->count};
    return (struct flakiness){
        .culprit = CULPRIT_MACHINE,
        .headline = str_format("%s faulty hardware on %s: crashes move between files",
                               files.count > 2 ? "Likely" : "Possibly", last->host),
        .evidence = evidence.data,
        .next_step =
            "Test its memory (memtest86+), turn off overclocking and XMP, update its firmware, and "
            "watch its temperature. Until then, retries keep builds working.",
        .crashes = (int64_t)crashes->count};
}

/* Leaves a fifth of the memory to everything else. With no figures, halves the load. */
static int64_t jobs_that_fit(int64_t running, int64_t memory_kb, int64_t peak_kb)
{
    int64_t jobs = memory_kb > 0 && peak_kb > 0 ? memory_kb / 5 * 4 / peak_kb : running;
    if (jobs >= running)
        jobs = running / 2;
    return jobs < 1 ? 1 : jobs;
}

static struct flakiness killed_under_load(const struct summary *summary, struct cache *cache,
                                          const struct group *kills)
{
    enum { KILLS_LOOKED_INTO = 10 };
    const struct logged_crash *last = latest(kills);
    const struct words files = distinct(kills, file_of);
    const struct tally host = host_tally(summary, last->host);
    int64_t running = 1;
    for (size_t i = 1; i <= kills->count && i <= KILLS_LOOKED_INTO; i++) {
        const int64_t then = log_count_running(
            cache, last->host, kills->at[kills->count - i]->crash.time_us, host.longest_us);
        running = then > running ? then : running;
    }
    int64_t peak_kb = 0;
    LIST_EACH (const struct project_summary, project, &summary->projects)
        if (str_equal(project->folder, last->project))
            peak_kb = project->tally.peak_kb;
    const int64_t jobs = jobs_that_fit(running, last->memory_kb, peak_kb);
    return (struct flakiness){
        .culprit = CULPRIT_MEMORY,
        .headline = str_format("Memory: compiles on %s are killed%s", last->host,
                               running > 1 ? " under load" : ""),
        .evidence = str_format(
            "%s (%s), with up to %s running; %" PRId64 " passed when run alone. The largest unit "
            "takes %s%s.",
            counted((int64_t)kills->count, "kill"), some_of(&files, 3), counted(running, "compile"),
            count_overcome(kills), size_name(peak_kb),
            last->memory_kb > 0 ? str_format(", and the machine has %s", size_name(last->memory_kb))
                                : ""),
        .next_step = running > 1
                         ? str_format("Build with -j%" PRId64 ", or add memory or swap.", jobs)
                         : "No other nvcc was running, so check what else uses the memory, such as "
                           "parallel host compiles; -j1 rules those out.",
        .crashes = (int64_t)kills->count,
        .jobs = jobs};
}

static struct flakiness too_large(const struct group *kills)
{
    const struct logged_crash *last = latest(kills);
    return (struct flakiness){
        .culprit = CULPRIT_MEMORY,
        .headline = str_format("Memory: %s does not fit on %s", file_of(last), last->host),
        .evidence = str_format("%s of %s, also when it ran alone: %s",
                               counted((int64_t)kills->count, "kill"),
                               stage_describe(last->crash.stage), last->crash.message),
        .next_step = "A lower -j will not help. Split the file, drop --threads, or raise the "
                     "memory limit (ulimit -v, the container's) or the swap.",
        .crashes = (int64_t)kills->count};
}

/* Faulty hardware eventually hits some file twice, so a place must stand out from the rest. */
static bool stands_out(const struct group *place, size_t unrepeatable)
{
    return (place->count >= 2 && 2 * place->count > unrepeatable) ||
           (place->count >= 3 && 3 * place->count >= unrepeatable);
}

struct flakinesses flakiness_judge(const struct summary *summary, struct cache *cache)
{
    struct groups places = {0};
    struct groups loaded_hosts = {0};
    struct groups large_units = {0};
    LIST_EACH (const struct logged_crash, each, &summary->crashes) {
        if (each->crash.nature != CRASH_MEMORY)
            groups_add(&places, place_of(each), each);
        else if (each->crash.overcome || !each->crash.reruns)
            groups_add(&loaded_hosts, each->host, each);
        else
            groups_add(&large_units,
                       str_format("%s\n%s\n%s", each->host, each->project, file_of(each)), each);
    }
    size_t unrepeatable = 0;
    LIST_EACH (const struct group, place, &places.list)
        unrepeatable += any_repeatable(place) ? 0 : place->count;

    struct flakinesses verdicts = {0};
    struct groups hosts = {0};
    size_t wandering_everywhere = 0;
    LIST_EACH (const struct group, place, &places.list) {
        if (any_repeatable(place) || stands_out(place, unrepeatable)) {
            LIST_PUSH(&verdicts, compiler_bug(place));
            continue;
        }
        wandering_everywhere += place->count;
        for (size_t i = 0; i < place->count; i++)
            groups_add(&hosts, place->at[i]->host, place->at[i]);
    }
    LIST_EACH (const struct group, crashes, &hosts.list)
        LIST_PUSH(&verdicts, wandering(summary, crashes, wandering_everywhere));
    LIST_EACH (const struct group, kills, &loaded_hosts.list)
        LIST_PUSH(&verdicts, killed_under_load(summary, cache, kills));
    LIST_EACH (const struct group, kills, &large_units.list)
        LIST_PUSH(&verdicts, too_large(kills));
    return verdicts;
}

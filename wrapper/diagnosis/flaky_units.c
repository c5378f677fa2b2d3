#include "wrapper/diagnosis/flaky_units.h"

#include "cache/secrets.h"
#include "wrapper/base/display.h"
#include "wrapper/base/map.h"
#include "wrapper/cuda/unit.h"
#include "wrapper/diagnosis/build_races.h"

#include <inttypes.h>

struct calls LIST(const struct record *);

/* A failed call, and the calls of its command that had the same files. */
struct twins {
    const struct record *failure;
    struct calls failures;
    struct calls passes;
};

struct judging {
    const struct summary *summary;
    struct cache *cache;
    struct map headlines;
    struct flakinesses verdicts;
};

static const char *in_project(const struct record *call, const char *path)
{
    return unit_in_project(call->project, call->cwd, path);
}

static const char *both_outcomes(const struct record *failure, const struct record *pass)
{
    struct record masked = *failure;
    secrets_mask(&masked);
    return str_format("%s failed in call %" PRId64 " (%s), and passed in call %" PRId64 ".",
                      in_project(failure, failure->unit), failure->id,
                      masked.error ? masked.error : "no message", pass->id);
}

static struct flakiness out_of_order(const struct record *failure, struct late_input late)
{
    static const char *const evidence[] = {
        [LATE_DURING_CALL] = "was written while the failed call ran",
        [LATE_IN_FAILED_BUILD] = "was missing, and the failed build wrote it afterwards",
        [LATE_IN_PASSING_BUILD] = "was missing, and the build that passed wrote it first",
        [LATE_BETWEEN_PASSES] = "was missing, though it was there in calls before and after"};
    const char *file =
        in_project(late.lateness == LATE_DURING_CALL ? failure : late.pass, late.path);
    return (struct flakiness){
        .culprit = CULPRIT_ORDER,
        .headline = str_format("Build order: %s is used before it is ready", file),
        .evidence = str_format("%s %s %s.", both_outcomes(failure, late.pass), file,
                               evidence[late.lateness]),
        .next_step = str_format("Make these units depend on %s: add it to their prerequisites in "
                                "make, or use OBJECT_DEPENDS or add_dependencies() in CMake.",
                                file)};
}

static struct flakiness written_twice(const struct record *failure, const struct record *pass,
                                      struct shared_output shared)
{
    const char *file = in_project(failure, shared.path);
    return (struct flakiness){
        .culprit = CULPRIT_SHARED_OUTPUT,
        .headline = str_format("Two jobs write %s", file),
        .evidence =
            str_format("%s Calls %" PRId64 " and %" PRId64 " wrote %s at the same time.",
                       both_outcomes(failure, pass), shared.writers[0], shared.writers[1], file),
        .next_step = "Give each job a file of its own (and its own --keep-dir), or build the file "
                     "once in a target that the others depend on."};
}

static const char *value_in(const struct record *call, const char *name)
{
    LIST_EACH (const struct surrounding, each, &call->inputs.surroundings)
        if (str_equal(each->name, name))
            return each->value;
    return "none";
}

/* Whether no call that passed had the value that the failed call had. */
static bool sets_apart(const struct twins *twins, const char *name)
{
    LIST_EACH (const struct record *const, pass, &twins->passes)
        if (str_equal(value_in(*pass, name), value_in(twins->failure, name)))
            return false;
    return true;
}

static struct words differences(const struct twins *twins)
{
    struct words names = {0};
    const struct record *const both[] = {twins->failure, twins->passes.at[0]};
    for (size_t i = 0; i < COUNT_OF(both); i++)
        LIST_EACH (const struct surrounding, each, &both[i]->inputs.surroundings)
            if (sets_apart(twins, each->name))
                (void)words_add_once(&names, each->name);
    return names;
}

static bool fails_on_one_machine(const struct twins *twins)
{
    bool passed_elsewhere = false;
    bool passed_there = false;
    LIST_EACH (const struct record *const, pass, &twins->passes)
        *(str_equal((*pass)->host, twins->failure->host) ? &passed_there : &passed_elsewhere) =
            true;
    LIST_EACH (const struct record *const, failure, &twins->failures)
        if (!str_equal((*failure)->host, twins->failure->host))
            return false;
    return passed_elsewhere && (!passed_there || twins->failures.count > 1);
}

static struct flakiness changed_tool(const struct twins *twins, const char *name)
{
    return (struct flakiness){
        .culprit = CULPRIT_TOOLKIT,
        .headline = str_format("Changed tools: the result depends on the %s", name),
        .evidence = str_format("It failed with %s, and passed with %s.",
                               value_in(twins->failure, name), value_in(twins->passes.at[0], name)),
        .next_step = "Use one toolkit and one host compiler everywhere: set `nvcc` in the "
                     "project's .nvcc-safe.conf, and pass -ccbin."};
}

static struct flakiness bad_machine(const struct twins *twins, const struct words *differing)
{
    const char *host = twins->failure->host;
    return (struct flakiness){
        .culprit = CULPRIT_MACHINE,
        .headline = str_format("One machine: units fail only on %s", host),
        .evidence = str_format(
            "%s there, and none on the other machines.%s",
            counted((int64_t)twins->failures.count, "failure"),
            differing->count ? str_format(" It also differs in %s.", some_of(differing, 5)) : ""),
        .next_step =
            str_format("Run `nvcc-safe doctor` on %s, and compare its packages with "
                       "another machine's. If they are the same, test its memory and disk.",
                       host)};
}

static struct flakiness late_folder(const struct record *failure)
{
    const char *folder = in_project(failure, failure->inputs.missing);
    return (struct flakiness){
        .culprit = CULPRIT_ORDER,
        .headline = str_format("Build order: the folder %s is used before it is made", folder),
        .evidence = "The folder for its output was missing.",
        .next_step = str_format("Make the folder first: add `mkdir -p $(@D)` to the recipe in "
                                "make, or make these units depend on %s.",
                                folder)};
}

/* The evidence does not yet name the calls. */
static struct flakiness judge_surroundings(const struct twins *twins)
{
    const struct words differing = differences(twins);
    if (twins->failure->inputs.could_not_write)
        return (struct flakiness){
            .culprit = CULPRIT_DISK,
            .headline = str_format("Disk: files could not be written on %s", twins->failure->host),
            .evidence = "A disk was full, or a folder was missing or read-only.",
            .next_step = "Check the free space and the quota of the build folder and of TMPDIR."};
    if (twins->failure->inputs.missing && str_ends(twins->failure->inputs.missing, "/"))
        return late_folder(twins->failure);
    WORDS_EACH (name, &differing)
        if (str_equal(*name, SURROUNDING_TOOLKIT) || str_equal(*name, SURROUNDING_HOST_COMPILER))
            return changed_tool(twins, *name);
    if (fails_on_one_machine(twins))
        return bad_machine(twins, &differing);
    if (differing.count)
        return (struct flakiness){
            .culprit = CULPRIT_ENVIRONMENT,
            .headline = str_format("Changed environment: %s", some_of(&differing, 5)),
            .evidence = "That was different in every call that passed.",
            .next_step = "Set it in the build's own files, so that every build has the same."};
    return (struct flakiness){
        .culprit = CULPRIT_UNCLEAR,
        .headline = "Units failed and passed unchanged, for a reason that the log does not show",
        .evidence = "The tools and the variables were the same.",
        .next_step = "Check whether a system header or library was installed or changed in "
                     "between. `nvcc-safe show ID` prints each call."};
}

static struct calls with_same_files(const struct records *records, const struct record *failure)
{
    struct calls same = {0};
    LIST_EACH (const struct record, call, records)
        if (str_equal(call->inputs.files, failure->inputs.files) && !written_during(call))
            LIST_PUSH(&same, call);
    return same;
}

/* A link's objects change in every build, so only a race can make two links the same. */
static bool links_objects(const struct record *call)
{
    LIST_EACH (const struct written_file, file, &call->inputs.newest)
        if (input_kind_of(file->path) == INPUT_BINARY)
            return true;
    return false;
}

/* It has no headline if the unit was changed between its outcomes. */
static struct flakiness judge_failure(const struct judging *judging,
                                      const struct mixed_outcome *calls,
                                      const struct record *failure)
{
    const struct twins twins = {failure, with_same_files(&calls->failures, failure),
                                with_same_files(&calls->passes, failure)};
    const struct record *pass = twins.passes.count ? twins.passes.at[0] : &calls->passes.at[0];
    const struct shared_output shared =
        twins.passes.count || links_objects(failure)
            ? shared_output_of(failure, judging->summary, judging->cache)
            : (struct shared_output){0};
    if (shared.path)
        return written_twice(failure, pass, shared);
    const struct late_input late = late_input_of(failure, &calls->passes, judging->summary);
    if (late.lateness)
        return out_of_order(failure, late);
    if (!twins.passes.count)
        return (struct flakiness){0};
    struct flakiness verdict = judge_surroundings(&twins);
    verdict.evidence = str_format("%s %s", both_outcomes(failure, pass), verdict.evidence);
    return verdict;
}

static void add_verdict(struct judging *judging, struct flakiness verdict, const char *unit)
{
    const size_t number = map_number(&judging->headlines, 0, verdict.headline);
    if (number == judging->verdicts.count)
        LIST_PUSH(&judging->verdicts, verdict);
    (void)words_add_once(&judging->verdicts.at[number].units, unit);
}

bool flaky_units_judge(struct flakinesses *verdicts, const struct summary *summary,
                       struct cache *cache, const struct log_filter *filter)
{
    struct mixed_outcomes commands = {0};
    if (!mixed_outcomes_read(&commands, cache, filter))
        return false;
    struct judging judging = {.summary = summary, .cache = cache};
    LIST_EACH (const struct mixed_outcome, calls, &commands) {
        for (size_t i = 0; calls->passes.count && i < calls->failures.count; i++) {
            const struct record *failure = &calls->failures.at[i];
            const struct flakiness verdict = judge_failure(&judging, calls, failure);
            if (verdict.headline)
                add_verdict(&judging, verdict, in_project(failure, failure->unit));
        }
    }
    LIST_EACH (struct flakiness, verdict, &judging.verdicts) {
        const struct words others = words_from(&verdict->units, 1);
        if (others.count)
            verdict->evidence =
                str_format("%s The same happened to %s.", verdict->evidence, some_of(&others, 10));
        LIST_PUSH(verdicts, *verdict);
    }
    return true;
}

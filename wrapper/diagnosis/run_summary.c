#include "wrapper/diagnosis/run_summary.h"

#include "cache/log.h"
#include "rules/sources.h"
#include "wrapper/base/display.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/diagnosis/error_place.h"
#include "wrapper/diagnosis/failed_call.h"
#include "wrapper/diagnosis/unwanted_time.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { MOST_RULES = 64, MOST_LISTED = 5, LINE_SIZE = 400 };

struct listing {
    size_t count;
    char lines[MOST_LISTED][LINE_SIZE];
};

/* What to say about a failed call. `rule` is empty if no rule matched its errors. */
struct advice {
    int64_t call;
    char rule[64];
    char cause[LINE_SIZE];
    char fix[LINE_SIZE];
    char error[LINE_SIZE];
    bool unexplained;  /* an ordinary error, not a crash, that no rule matched */
    const char *place; /* of that error, or NULL */
};

/* It has a fixed size, because memory that the log's visitor allocates does not last. */
struct summary {
    struct context *context;
    struct stage_times times;
    size_t calls, repaired, rule_count;
    struct {
        char name[64];
        size_t calls;
    } rules[MOST_RULES];
    bool old; /* some unit needed more than code for another GPU, or speed */
    struct listing retried, warned, failed;
    struct advice advice[MOST_LISTED]; /* for each line of `failed` */
    struct advice probe_advice;        /* for the earliest failed probe that has any */
};

static void count_rule(struct summary *summary, const char *name)
{
    size_t i = 0;
    while (i < summary->rule_count && !str_equal(summary->rules[i].name, name))
        i++;
    if (i == MOST_RULES)
        return;
    if (i == summary->rule_count)
        (void)snprintf(summary->rules[summary->rule_count++].name, sizeof summary->rules[i].name,
                       "%s", name);
    summary->rules[i].calls++;
}

/* The log comes newest first, and the earliest lines are the ones to keep. */
static void list(struct listing *listing, const struct record *record, const char *what)
{
    (void)snprintf(listing->lines[listing->count++ % MOST_LISTED], LINE_SIZE,
                   "%s (call %" PRId64 "): %s", record->unit, record->id, what);
}

static bool rule_matches_line(const struct rule *rule, const char *line)
{
    const struct patterns wordings = subject_wordings();
    const struct subject subject = subject_of(&wordings, line);
    const bool names_subject =
        subject.name && (patterns_match(&rule->subjects[subject.kind], subject.name, NULL) ||
                         patterns_match(&rule->functions, subject.name, NULL));
    return names_subject || patterns_match(&rule->diagnostics, line, NULL) ||
           patterns_match(&rule->warnings, line, NULL);
}

/* Only errors with a source line are independent: a link reports one cause on several lines. */
static bool is_for_later_error(struct context *context, const struct advice *advice)
{
    const struct rule *rule = rules_find(&context->rules, advice->rule);
    if (!rule)
        rule = rules_find(context_advice(context), advice->rule);
    return rule && rule_needs_evidence(rule) && source_place_of(advice->error).path &&
           !rule_matches_line(rule, advice->error);
}

static struct advice advice_of(const struct record *record)
{
    struct advice advice = {.call = record->id};
    (void)snprintf(advice.error, sizeof advice.error, "%s", record->error ? record->error : "");
    LIST_EACH (const struct change, warning, &record->warnings) {
        if (!warning->fix || warning_is_about_kernels(warning))
            continue;
        (void)snprintf(advice.rule, sizeof advice.rule, "%s", warning->rule);
        (void)snprintf(advice.cause, sizeof advice.cause, "%s", warning->reason);
        (void)snprintf(advice.fix, sizeof advice.fix, "%s", warning->fix);
        return advice;
    }
    advice.unexplained =
        record->outcome == OUTCOME_FAILED && record->error && !call_failed_by_werror(record);
    advice.place = advice.unexplained ? error_place(record) : NULL;
    return advice;
}

/* Units that include one header have the same warning about it. */
static bool lists_place(const struct listing *listing, const char *detail)
{
    const struct source_place place = source_place_of(detail);
    const char *key = place.path ? str_format("): %s:%zu: ", place.path, place.line) : NULL;
    for (size_t i = 0; key && i < MOST_LISTED; i++)
        if (strstr(listing->lines[i], key))
            return true;
    return false;
}

static void list_warning(struct listing *listing, const struct record *record)
{
    LIST_EACH (const struct change, warning, &record->warnings) {
        if (!lists_place(listing, warning->detail)) {
            list(listing, record, warning->detail);
            return;
        }
    }
}

static void visit(const char *json, void *context)
{
    struct summary *summary = context;
    const struct record record = log_parse(summary->context->cache, json);
    const bool failed = call_has_failed(&record);
    const struct advice advice = failed ? advice_of(&record) : (struct advice){0};
    if (record.probe && *advice.rule)
        summary->probe_advice = advice;
    if (record.probe)
        return;
    summary->calls++;
    const struct stage_times times = unwanted_time_of(&record, &summary->context->table);
    summary->times.all_us += times.all_us;
    summary->times.unwanted_us += times.unwanted_us;
    if (failed) {
        summary->advice[summary->failed.count % MOST_LISTED] = advice;
        list(&summary->failed, &record, record.error ? record.error : "see above");
    } else {
        summary->repaired += record.changes.count > 0;
        LIST_EACH (const struct change, change, &record.changes) {
            count_rule(summary, change->rule);
            summary->old =
                summary->old ||
                !str_among(change->rule, "cover-gpu ensure-ptx thrust-names prune threads "
                                         "launcher-bypass launcher-failed cache-moved memory-wait");
        }
    }
    if (record.crashes.count)
        list(&summary->retried, &record, record.crashes.at[0].message);
    if (!failed)
        list_warning(&summary->warned, &record);
}

/* The index of the line that is printed in that position, earliest first. */
static size_t slot_of(const struct listing *listing, size_t position)
{
    return (listing->count - 1 - position) % MOST_LISTED;
}

static void print_unlisted(const char *title, const struct listing *listing)
{
    if (listing->count > MOST_LISTED)
        say("  %s: %zu more, which `nvcc-safe log` lists", title, listing->count - MOST_LISTED);
}

static void print_listing(const char *title, const struct listing *listing)
{
    for (size_t shown = 0; shown < listing->count && shown < MOST_LISTED; shown++)
        say("  %s: %s", title, listing->lines[slot_of(listing, shown)]);
    print_unlisted(title, listing);
}

static void print_advice(struct context *context, const struct advice *advice)
{
    if (*advice->rule) {
        say("    %s: %s [%s]", is_for_later_error(context, advice) ? "another error" : "cause",
            advice->cause, advice->rule);
        say("    fix: %s [%s]", advice->fix, advice->rule);
    } else if (advice->place) {
        say("    no rule matches this error, which is in %s", advice->place);
    } else if (advice->unexplained) {
        say("    no rule matches this error");
    }
}

/* Each call's advice goes directly under its error. The same fix is printed only once. */
static void print_failures(const struct summary *summary)
{
    const struct listing *failed = &summary->failed;
    struct words fixes = {0};
    bool unexplained = false;
    for (size_t shown = 0; shown < failed->count && shown < MOST_LISTED; shown++) {
        const struct advice *advice = &summary->advice[slot_of(failed, shown)];
        say("  failed: %s", failed->lines[slot_of(failed, shown)]);
        if (!*advice->rule || words_add_once(&fixes, advice->fix))
            print_advice(summary->context, advice);
        unexplained |= advice->unexplained;
    }
    print_unlisted("failed", failed);
    if (unexplained)
        say("  hint: NVCC_APPEND_FLAGS adds a flag to every nvcc call, and NVCC_SAFE_RULES=FILE "
            "adds your own rules (man nvcc-safe.conf)");
}

static void print_saving(struct stage_times times)
{
    enum { WORTH_PRINTING_US = 1000000 };
    if (times.unwanted_us >= WORTH_PRINTING_US && times.unwanted_us > times.all_us / 2)
        say("  time: %s of nvcc's %s went to code that the wanted GPUs never load; "
            "NVCC_SAFE_PRUNE=on would save that",
            duration_name(times.unwanted_us), duration_name(times.all_us));
}

static void print_next_step_after_failure(const struct summary *summary)
{
    if (summary->failed.count) {
        const struct advice *first = &summary->advice[slot_of(&summary->failed, 0)];
        const bool has_fix = *first->rule && !is_for_later_error(summary->context, first);
        say("  next: %s, and run the same command again; `nvcc-safe show %" PRId64
            "` has the details",
            has_fix ? "apply the fix for the first error" : "fix the first error", first->call);
        return;
    }
    if (*summary->probe_advice.rule) {
        say("  failed: a configure check (call %" PRId64 ")", summary->probe_advice.call);
        print_advice(summary->context, &summary->probe_advice);
    }
    say("  next: the command failed outside its CUDA calls; fix the last error above this "
        "summary, and run it again");
}

static void print_next_step(const struct summary *summary, bool failed)
{
    if (failed)
        print_next_step_after_failure(summary);
    else if (summary->old && !platform.windows)
        say("  next: old code can have errors that no build detects; `nvcc-safe check -- PROGRAM` "
            "looks for them");
}

void summary_print(struct context *context, const char *build, bool failed,
                   struct toolkit_hint hint)
{
    struct cache *cache = context_open_cache(context, CACHE_FOR_USER);
    struct summary *summary = mem_alloc(sizeof *summary);
    summary->context = context;
    if (!log_each(cache, &(struct log_filter){.build = build}, visit, summary)) {
        say("there is no summary, because the log cannot be read: %s",
            cache_trouble(cache) ? cache_trouble(cache) : "unknown cause");
        return;
    }
    if (!summary->calls) {
        say("summary: the command compiled no CUDA code, which is normal for a configure step");
        if (failed)
            print_next_step(summary, true);
        return;
    }
    say("summary: %zu compiler call%s, %zu repaired, %zu retried after a crash, %zu failed",
        summary->calls, summary->calls == 1 ? "" : "s", summary->repaired, summary->retried.count,
        summary->failed.count);
    struct words rules = {0};
    for (size_t i = summary->rule_count; i-- > 0;)
        words_add(&rules, str_format("%s (%zu)", summary->rules[i].name, summary->rules[i].calls));
    if (rules.count)
        say("  repaired: %s", words_join(&rules, ", "));
    print_listing("retried", &summary->retried);
    print_listing("warning", &summary->warned);
    if (failed) {
        print_failures(summary);
    } else {
        print_listing("failed", &summary->failed);
        print_saving(summary->times);
    }
    if (hint.text)
        say("  %s: %s", hint.is_tried ? "next" : "hint", hint.text);
    if (!hint.is_tried)
        print_next_step(summary, failed);
}

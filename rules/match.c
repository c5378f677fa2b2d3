#include "rules/match.h"

/* nvcc's diagnostics often name nothing but a place, which may be any line of a long call. */
enum { LINES_BEFORE = 4, LINES_AFTER = 2, FIRINGS_OF_A_RULE = 1000 };

/* One rule, while an output is read. */
struct watch {
    const struct rule *rule;
    enum_set groups;
    struct words keys; /* of its firings */
    bool vetoed;
    uint64_t judged;       /* the hash of its last match, as many errors may share a long line */
    struct firing pending; /* it lacks its `detail`, which an indented line may yet bring */
};

struct scan {
    const struct circumstances *circumstances;
    bool failed;
    struct LIST(struct watch) watches;
    struct patterns wordings;
    struct sources sources;
    struct firings fired;
    bool keeps_line; /* something that was made for this line must outlive it */
};

const struct firing *firings_find(const struct firings *firings, const char *name)
{
    LIST_EACH (const struct firing, firing, firings)
        if (str_equal(firing->rule->name, name))
            return firing;
    return NULL;
}

bool line_is_echoed_source(const char *line)
{
    return !*line || char_is_space(*line);
}

/* Firings with the same key would do the same. */
static const char *key_of(const struct watch *watch, const struct firing *firing)
{
    struct text key = {0};
    text_add(&key, firing->by_warning && watch->rule->dates ? "warned" : "");
    for (size_t i = 0; i < firing->captures.count; i++)
        if ((watch->groups & SET_OF(i)) && *firing->captures.at[i])
            text_format(&key, "\n%zu=%s", i, firing->captures.at[i]);
    return text_string(&key);
}

static void watch_rule(struct scan *scan, const struct rule *rule, const struct firings *already)
{
    struct watch watch = {.rule = rule, .groups = rule_groups(rule)};
    LIST_EACH (const struct firing, firing, already) {
        if (firing->rule != rule)
            continue;
        words_add(&watch.keys, key_of(&watch, firing));
        watch.vetoed = watch.vetoed || firing->withdrawn;
    }
    LIST_PUSH(&scan->watches, watch);
}

static void begin(struct scan *scan, const struct rules *rules, const struct output *output,
                  const struct firings *already)
{
    const struct rule_list list =
        rules_select(rules, scan->failed ? RULES_ON_FAILURE : RULES_ON_SUCCESS);
    scan->wordings = subject_wordings();
    struct patterns patterns = LIST_COPY(&scan->wordings);
    LIST_EACH (const struct rule *const, each, &list) {
        const struct rule *rule = *each;
        const bool waits = scan->failed
                               ? rule_needs_evidence(rule)
                               : rule->warnings.count || rule->subjects[SUBJECT_IMPLICIT].count;
        if (waits && !rule_is_verdict(rule) && rule_fits(rule, scan->circumstances)) {
            watch_rule(scan, rule, already);
            rule_add_patterns(rule, &patterns);
        }
    }
    patterns_prepare(&patterns, output);
}

static bool matches(const struct scan *scan, const char *line, struct subject subject,
                    struct firing *firing)
{
    const struct rule *rule = firing->rule;
    if (subject.name && (scan->failed || subject.kind == SUBJECT_IMPLICIT) &&
        patterns_match(&rule->subjects[subject.kind], subject.name, &firing->captures))
        return true;
    if (scan->failed && patterns_match(&rule->diagnostics, line, &firing->captures))
        return true;
    firing->by_warning = true;
    return patterns_match(&rule->warnings, line, &firing->captures);
}

static void fire(struct scan *scan, struct watch *watch, const struct firing *firing)
{
    if (words_add_once(&watch->keys, key_of(watch, firing)))
        LIST_PUSH(&scan->fired, *firing);
    scan->keeps_line = true;
}

/* A repair for one use of a name or a flag would also pass those that it is not meant for. */
static bool is_misuse(struct scan *scan, const struct rule *rule, struct source_place place,
                      const char *name)
{
    struct inquiry *inquiry = scan->circumstances->inquiry;
    if (rule->toolkit_only &&
        !(inquiry && place.path && inquiry_is_in_toolkit(inquiry, place.path)))
        return true;
    if (!name || !patterns_match(&rule->functions, name, NULL))
        return false;
    const char *lines = sources_around(&scan->sources, place, 0, 1);
    return !lines || source_uses_uncalled(lines, name);
}

static bool is_near(struct scan *scan, const struct rule *rule, struct source_place place)
{
    if (!rule->nearby.count)
        return true;
    const char *lines = sources_around(&scan->sources, place, LINES_BEFORE, LINES_AFTER);
    return patterns_match(&rule->nearby, lines ? lines : "", NULL);
}

static void read_diagnostic(struct scan *scan, struct watch *watch, const char *line,
                            struct subject subject)
{
    const struct rule *rule = watch->rule;
    struct firing firing = {.rule = rule};
    watch->pending.rule = NULL;
    if (!matches(scan, line, subject, &firing))
        return;
    const struct source_place place = source_place_of(line);
    const char *key = key_of(watch, &firing);
    firing.place = place;
    uint64_t hash = hash_string(hash_string(HASH_START, key), place.path ? place.path : line);
    hash = hash_bytes(hash, &place.line, sizeof place.line);
    hash = hash_string(hash, subject.name ? subject.name : "");
    if (hash == watch->judged && !rule->details.count)
        return;
    watch->judged = hash;
    watch->vetoed = is_misuse(scan, rule, place, subject.name);
    if (watch->vetoed || watch->keys.count >= FIRINGS_OF_A_RULE ||
        words_contain(&watch->keys, key) || !is_near(scan, rule, place))
        return;
    if (!rule->details.count || patterns_match(&rule->details, line, NULL)) {
        fire(scan, watch, &firing);
    } else {
        watch->pending = firing;
        scan->keeps_line = true;
    }
}

static void read_line(struct scan *scan, const char *line)
{
    const bool indented = line_is_echoed_source(line);
    const struct subject subject =
        indented ? (struct subject){0} : subject_of(&scan->wordings, line);
    const struct conditions *pack = NULL;
    bool pack_vetoes = false;
    LIST_EACH (struct watch, watch, &scan->watches) {
        if (watch->rule->shared != pack) {
            pack = watch->rule->shared;
            pack_vetoes = pack && patterns_match(&pack->vetoes, line, NULL);
        }
        watch->vetoed = watch->vetoed || pack_vetoes ||
                        patterns_match(&watch->rule->conditions.vetoes, line, NULL);
        if (watch->vetoed)
            continue;
        if (!indented)
            read_diagnostic(scan, watch, line, subject);
        else if (watch->pending.rule && patterns_match(&watch->rule->details, line, NULL))
            fire(scan, watch, &watch->pending);
    }
}

static bool is_vetoed(const struct scan *scan, const struct rule *rule)
{
    LIST_EACH (const struct watch, watch, &scan->watches)
        if (watch->rule == rule)
            return watch->vetoed;
    return false;
}

struct firings rules_fired_by(const struct rules *rules, const struct circumstances *circumstances,
                              const struct output *output, enum attempt_result result,
                              const struct firings *already)
{
    struct scan scan = {.circumstances = circumstances, .failed = result == ATTEMPT_FAILED};
    struct output_reader reader = {.output = output};
    const char *line = output_next_line(&reader);
    if (line)
        begin(&scan, rules, output, already);
    for (; line; line = output_next_line(&reader)) {
        const struct mem_mark mark = mem_mark();
        const size_t files = scan.sources.files.count;
        scan.keeps_line = false;
        read_line(&scan, line);
        if (!scan.keeps_line && files == scan.sources.files.count)
            mem_release(mark);
    }
    struct firings fired = {0};
    LIST_EACH (const struct firing, firing, &scan.fired)
        if (!is_vetoed(&scan, firing->rule))
            LIST_PUSH(&fired, *firing);
    return fired;
}

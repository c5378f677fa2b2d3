#include "rules/judge.h"

#include "rules/match.h"

#include <string.h>

static enum verdict_kind verdict_of(const struct rule *rule)
{
    return rule_does(rule, ACTION_DISK) || rule_does(rule, ACTION_LOCKED) ? VERDICT_DISK
           : rule_does(rule, ACTION_MEMORY)                               ? VERDICT_MEMORY
           : rule_does(rule, ACTION_CRASH)                                ? VERDICT_CRASH
                                                                          : VERDICT_SIGNAL;
}

static bool bears_on(const struct rule *rule, enum stage_kind stage, int status)
{
    bool status_fits = !rule->statuses.count;
    LIST_EACH (const int, allowed, &rule->statuses)
        status_fits = status_fits || *allowed == status;
    return status_fits && (!rule->stages || (rule->stages & SET_OF(stage)));
}

static struct verdict judge_ending(const struct process_end *end)
{
    static const enum verdict_kind kinds[] = {
        [ENDED_EXIT] = VERDICT_ORDINARY,   [ENDED_FAULT] = VERDICT_SIGNAL,
        [ENDED_KILLED] = VERDICT_MEMORY,   [ENDED_FILE_LIMIT] = VERDICT_DISK,
        [ENDED_STOPPED] = VERDICT_STOPPED, [ENDED_NOT_STARTED] = VERDICT_STOPPED,
    };
    return (struct verdict){process_succeeded(end) ? VERDICT_SUCCESS : kinds[end->ending],
                            end->description};
}

/* It takes `a.cu(3): error: ...`, and leaves `error.cu(3): warning: "error" is unused`. */
static bool reports_error(const char *line)
{
    static const char *const marks[] = {
        ": error", ": fatal", "catastrophic error",  " error   :",     " fatal   :",
        "error: ", "Error: ", "undefined reference", "cannot find -l", "multiple definition"};
    const char *warning = strstr(line, ": warning");
    const char *head = warning ? str_slice(line, (size_t)(warning - line)) : line;
    if (str_starts(line, "nvcc-safe: warning") || strstr(line, ": note: "))
        return false;
    for (size_t i = 0; i < COUNT_OF(marks); i++)
        if (strstr(head, marks[i]))
            return true;
    return false;
}

struct verdict judge(const struct rules *rules, enum stage_kind stage,
                     const struct process_end *end, const struct output *output)
{
    struct verdict verdict = judge_ending(end);
    if (verdict.kind < VERDICT_ORDINARY)
        return verdict;

    const struct rule_list verdicts = rules_verdicts(rules);
    struct rule_list signatures = {0};
    LIST_EACH (const struct rule *const, each, &verdicts) {
        const struct rule *rule = *each;
        if (!bears_on(rule, stage, end->status))
            continue;
        LIST_PUSH(&signatures, rule);
        patterns_prepare(&rule->diagnostics, output);
        if (!rule->diagnostics.count && verdict_of(rule) > verdict.kind)
            verdict = (struct verdict){verdict_of(rule), str_format("exit status %d", end->status)};
    }

    const char *mention = NULL;
    struct output_reader reader = {.output = output};
    for (const char *line; (line = output_next_line(&reader));) {
        if (line_is_echoed_source(line))
            continue;
        if (!verdict.message && reports_error(line))
            verdict.message = str_copy(line);
        if (!mention && (strstr(line, "error") || strstr(line, "fatal")))
            mention = str_copy(line);
        LIST_EACH (const struct rule *const, rule, &signatures)
            if (verdict_of(*rule) > verdict.kind &&
                patterns_match(&(*rule)->diagnostics, line, NULL))
                verdict = (struct verdict){verdict_of(*rule), str_copy(line)};
    }
    if (!verdict.message)
        verdict.message = mention ? mention : str_format("exit status %d", end->status);
    return verdict;
}

const struct rule *judge_lock(const struct rules *rules, const struct verdict *verdict)
{
    if (verdict->kind != VERDICT_DISK)
        return NULL;
    const struct rule_list verdicts = rules_verdicts(rules);
    LIST_EACH (const struct rule *const, rule, &verdicts)
        if (rule_does(*rule, ACTION_LOCKED) &&
            patterns_match(&(*rule)->diagnostics, verdict->message, NULL))
            return *rule;
    return NULL;
}

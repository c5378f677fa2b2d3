#include "wrapper/crash/recovery.h"

#include "wrapper/base/process.h"
#include "wrapper/base/system.h"

#include <string.h>

static bool same_message(const char *a, const char *b)
{
    const struct text first = stage_without_temporary_names(a, strlen(a));
    const struct text second = stage_without_temporary_names(b, strlen(b));
    return str_equal(text_string(&first), text_string(&second));
}

static void try_gentler(const struct recovery *recovery, struct crash *crash,
                        struct verdict *verdict)
{
    WORDS_EACH (option, &recovery->gentler_options) {
        if (!verdict_is_crash(verdict->kind) || process_interrupted())
            return;
        *verdict = recovery->rerun(recovery->context, GATE_SHARED, *option);
        crash->reruns++;
        if (!verdict_is_crash(verdict->kind))
            crash->workaround = *option;
    }
}

struct crash recovery_run(const struct recovery *recovery, struct verdict *verdict)
{
    struct crash crash = {
        .stage = recovery->stage, .message = verdict->message, .time_us = system_time_us()};
    const bool began_with_memory = verdict->kind == VERDICT_MEMORY;
    bool always_the_same = true;
    bool proven = false;

    while (verdict_is_crash(verdict->kind) && !proven && !process_interrupted() &&
           crash.reruns < recovery->settings->retries) {
        const struct verdict before = *verdict;
        *verdict = recovery->rerun(recovery->context,
                                   before.kind == VERDICT_MEMORY ? GATE_ALONE : GATE_SHARED, NULL);
        crash.reruns++;
        const bool same =
            verdict->kind == before.kind && same_message(verdict->message, before.message);
        always_the_same = always_the_same && same;
        /* A bare signal is not enough evidence that two crashes are the same bug. */
        proven = same && verdict->kind == VERDICT_CRASH;
    }

    const bool still_crashes = verdict_is_crash(verdict->kind);
    if (still_crashes)
        crash.message = verdict->message;
    crash.nature = (still_crashes ? verdict->kind == VERDICT_MEMORY : began_with_memory)
                       ? CRASH_MEMORY
                   : !crash.reruns             ? CRASH_UNTRIED
                   : proven || always_the_same ? CRASH_REPEATABLE
                                               : CRASH_FLAKY;
    if (crash.nature == CRASH_REPEATABLE && recovery->settings->workaround)
        try_gentler(recovery, &crash, verdict);
    crash.overcome = !verdict_is_crash(verdict->kind) && verdict->kind != VERDICT_STOPPED;
    return crash;
}

static const char *diagnosis(const struct crash *crash, const struct settings *settings)
{
    const int tries = crash->reruns + 1;
    const bool can_be_gentler = crash->stage.kind == STAGE_CICC ||
                                crash->stage.kind == STAGE_PTXAS || crash->stage.kind == STAGE_HOST;
    if (crash->workaround)
        return str_format("The crash is repeatable, so it is a compiler bug. As a workaround that "
                          "stage ran with %s, and its code may be slower.",
                          crash->workaround);
    if (!crash->reruns)
        return "It was not tried again, since `retries` is 0.";
    if (crash->nature == CRASH_MEMORY)
        return crash->overcome
                   ? str_format("Try %d, run alone, succeeded; a lower -j would avoid this.", tries)
                   : str_format("It failed %d times, also when run alone, so this unit needs more "
                                "memory than it can get.",
                                tries);
    if (crash->nature == CRASH_REPEATABLE)
        return str_format(
            "The crash is repeatable (the same on %d tries), so it is a compiler bug, "
            "and retrying will not help.%s",
            tries,
            can_be_gentler && !settings->workaround
                ? " NVCC_SAFE_WORKAROUND=on tries less optimisation."
                : "");
    return crash->overcome ? str_format("The crash was flaky: try %d succeeded.", tries)
                           : str_format("It crashed in different ways on %d tries, which is flaky "
                                        "and suggests faulty memory or overheating.",
                                        tries);
}

const char *crash_describe(const struct crash *crash, const char *unit,
                           const struct settings *settings)
{
    return str_format(
        "%s %s on %s (%s). %s %s", stage_describe(crash->stage),
        crash->nature == CRASH_MEMORY ? "ran out of memory" : "crashed", unit, crash->message,
        diagnosis(crash, settings),
        crash->bundle
            ? str_format("A reproducer, which contains your source, is in %s", crash->bundle)
            : "No reproducer could be written to the cache folder.");
}

#include "rules/judge.h"
#include "wrapper/base/json.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/commands/commands.h"
#include "wrapper/commands/lookup.h"

#include <inttypes.h>

struct tally {
    int64_t runs;
    int64_t crashes;
    int64_t errors; /* failed in some other way */
};

static struct verdict replay_once(const struct context *context, const struct bundle *bundle)
{
    const struct process process = {.argv = platform.windows ? WORDS(bundle->script)
                                                             : WORDS("sh", bundle->script),
                                    .streams = STREAMS_CAPTURED};
    struct output output = {0};
    const struct process_end end = process_run(&process, &output);
    struct verdict verdict = judge(&context->rules, STAGE_NVCC, &end, &output);
    /* Some crashes show only in a status that means a crash for that stage alone. */
    if (verdict.kind == VERDICT_ORDINARY && !*bundle->signature && end.status == bundle->status &&
        end.status > 2)
        verdict.kind = VERDICT_SIGNAL;
    output_discard(&output);
    return verdict;
}

static void print_tally(const struct tally *tally, const struct bundle *bundle, bool as_json)
{
    if (as_json) {
        struct text json = {0};
        json_begin_object(&json, NULL);
        json_string(&json, "bundle", bundle->folder);
        json_number(&json, "runs", tally->runs);
        json_number(&json, "crashes", tally->crashes);
        json_number(&json, "errors", tally->errors);
        json_end_object(&json);
        print_json(json.data);
        return;
    }
    print("%" PRId64 " of %" PRId64 " runs crashed (%" PRId64 "%%). %s\n", tally->crashes,
          tally->runs, tally->runs ? tally->crashes * 100 / tally->runs : 0,
          !tally->runs    ? "Nothing can be concluded."
          : tally->errors ? "Some failed in another way; run its replay script to see how."
          : !tally->crashes
              ? "This input does not crash by itself: suspect the machine or its load."
          : tally->crashes == tally->runs
              ? "It is repeatable: a compiler bug, and report.md is ready to send."
              : "It is flaky.");
}

static enum exit_status run(const struct request *request)
{
    struct context context;
    struct bundle bundle;
    int64_t times = 10;
    if (!request_count(request, "-n", &times) || !request_count(request, "--times", &times) ||
        !subcommand_context(&context) || !lookup_bundle(&context, request->operands.at[0], &bundle))
        return EXIT_UNUSABLE;

    process_catch_interrupts();
    struct tally tally = {0};
    while (tally.runs < times) {
        const struct verdict verdict = replay_once(&context, &bundle);
        if (process_interrupted())
            break;
        const bool crashed = verdict_is_crash(verdict.kind);
        tally.runs++;
        tally.crashes += crashed;
        tally.errors += !crashed && verdict.kind != VERDICT_SUCCESS;
        say("run %" PRId64 " of %" PRId64 ": %s%s", tally.runs, times,
            crashed           ? "crashed: "
            : verdict.message ? "failed: "
                              : "passed",
            verdict.message ? verdict.message : "");
    }
    print_tally(&tally, &bundle, request->json);
    process_exit_if_interrupted();
    return EXIT_FINE;
}

const struct subcommand replay_command = {
    .name = "replay",
    .synopsis = "[--json] [-n N] ID",
    .summary = "Run a crash's reproducer N times, and give the crash rate",
    .details =
        "ID is a call from `log`, `last`, or a reproducer's name or folder. N is 10 by default.\n",
    .switches = "--json",
    .options = "-n --times",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};

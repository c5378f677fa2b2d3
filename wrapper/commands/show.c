#include "cache/bundles.h"
#include "cache/log.h"
#include "wrapper/base/display.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/call/announce.h"
#include "wrapper/commands/commands.h"
#include "wrapper/commands/lookup.h"
#include "wrapper/crash/recovery.h"

#include <inttypes.h>

static void field(const char *label, const char *value)
{
    if (value && *value)
        print("%-10s %s\n", label, one_line(value));
}

static const char *cost(int64_t duration_us, int64_t peak_kb)
{
    return str_format("%.2f s, %" PRId64 " MB at most", (double)duration_us / 1e6, peak_kb / 1024);
}

static void print_record(const struct record *record, const struct settings *settings)
{
    field("Call", str_format("%" PRId64 ", at %s on %s", record->id,
                             system_local_time(record->start_us / 1000000), record->host));
    field("Outcome",
          str_format("%s, exit status %d, %d attempt%s", outcome_name(record->outcome),
                     record->status, record->attempts, record->attempts == 1 ? "" : "s"));
    field("Error", record->error);
    field("Cost", cost(record->duration_us, record->peak_kb));
    field("Folder", record->cwd);
    field("Build", record->build);
    if (record->version && record->commit)
        field("Version", str_format("%s (%s)", record->version, record->commit));
    field("Toolkit", record->toolkit);
    field("GPUs", words_join(&record->gpus, ", "));
    field("Command", words_quote(&record->argv));
    field("Ran as", words_quote(&record->final_argv));
    LIST_EACH (const struct change, change, &record->changes) {
        field("Change", change_describe(change));
        field("  Fix", change->fix);
    }
    LIST_EACH (const struct change, warning, &record->warnings)
        field("Warning", change_describe(warning));
    LIST_EACH (const struct crash, crash, &record->crashes) {
        field("Crash", crash_describe(crash, record->unit, settings));
        const size_t sightings = crash->bundle ? bundle_sightings(crash->bundle) : 0;
        if (sightings)
            field("  Seen",
                  str_format("%zu time%s on this input", sightings, sightings == 1 ? "" : "s"));
    }
    LIST_EACH (const struct span, span, &record->stages)
        field("Stage",
              str_format("%s: %s%s", stage_describe(span->stage),
                         cost(span->duration_us, span->peak_kb),
                         span->status ? str_format(", exit status %d", span->status) : ""));
}

static enum exit_status run(const struct request *request)
{
    struct context context;
    const char *json =
        subcommand_context(&context) ? lookup_call(&context, request->operands.at[0]) : NULL;
    if (!json)
        return EXIT_UNUSABLE;
    if (request->json) {
        print_json(json);
    } else {
        const struct record record = log_parse(context.cache, json);
        print_record(&record, &context.settings);
    }
    return EXIT_FINE;
}

const struct subcommand show_command = {
    .name = "show",
    .synopsis = "[--json] ID",
    .summary = "Print the full log entry of one call",
    .details = "ID is a number from `log`, or `last`.\n",
    .switches = "--json",
    .least_operands = 1,
    .most_operands = 1,
    .run = run,
};

#include "wrapper/base/display.h"
#include "wrapper/commands/selection.h"
#include "wrapper/diagnosis/secrets.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

struct exporting {
    struct cache *cache;
    struct progress progress;
    int64_t calls;
};

/* The id, which comes first, means nothing in another log. */
static void print_record(const char *json, void *context)
{
    struct exporting *exporting = context;
    if (secrets_appear_in(json)) {
        struct record record = log_parse(exporting->cache, json);
        secrets_mask(&record);
        print_json(record_to_json(&record));
    } else {
        (void)putchar('{');
        print_json(strchr(json, ',') + 1);
    }
    progress_show(&exporting->progress, "exported %" PRId64 " calls", ++exporting->calls);
}

static enum exit_status run(const struct request *request)
{
    struct context context;
    struct log_filter filter;
    if (!selection_read(request, &filter) || !subcommand_context(&context))
        return EXIT_UNUSABLE;
    filter.oldest_first = true;
    struct cache *cache = context_open_cache(&context, CACHE_FOR_USER);
    struct exporting exporting = {.cache = cache};
    const bool read = log_each(cache, &filter, print_record, &exporting);
    progress_clear(&exporting.progress);
    return read ? EXIT_FINE : subcommand_log_trouble(cache);
}

const struct subcommand export_command = {
    .name = "export",
    .synopsis = "[--since AGE] [--build ID] [--here]",
    .summary = "Print the log as JSON Lines, for `import` on another machine",
    .details = SELECTION_HELP
    "\nIt holds paths and command lines, but no source and no reproducer. The values of\n"
    "macros that look like secrets are masked.\n",
    .switches = "--json --here",
    .options = "--since --build",
    .run = run,
};

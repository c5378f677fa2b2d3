#include "cache/secrets.h"
#include "wrapper/base/display.h"
#include "wrapper/commands/selection.h"
#include "wrapper/diagnosis/compile_commands.h"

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

static enum exit_status print_compile_commands(struct cache *cache, const struct log_filter *filter)
{
    const char *json = compile_commands_of_log(cache, filter);
    if (!json)
        return subcommand_log_trouble(cache);
    print_json(json);
    return EXIT_FINE;
}

static enum exit_status run(const struct request *request)
{
    struct context context;
    struct log_filter filter;
    if (!selection_read(request, &filter) || !subcommand_context(&context))
        return EXIT_UNUSABLE;
    struct cache *cache = context_open_cache(&context, CACHE_FOR_USER);
    if (request_value(request, "--compile-commands"))
        return print_compile_commands(cache, &filter);
    filter.oldest_first = true;
    struct exporting exporting = {.cache = cache};
    const bool read = log_each(cache, &filter, print_record, &exporting);
    progress_clear(&exporting.progress);
    return read ? EXIT_FINE : subcommand_log_trouble(cache);
}

const struct subcommand export_command = {
    .name = "export",
    .synopsis = "[--compile-commands] [--since AGE] [--build ID] [--here]",
    .summary = "Print the log as JSON Lines, for `import` on another machine",
    .details =
        "  --compile-commands  print a compile_commands.json for clangd instead, with the "
        "repairs\n" SELECTION_HELP
        "\nThe log holds paths and command lines, but no source and no reproducer. The values of\n"
        "macros that look like secrets are masked, but not in compile_commands.json.\n",
    .switches = "--json --here --compile-commands",
    .options = "--since --build",
    .run = run,
};

#include "wrapper/base/say.h"
#include "wrapper/commands/commands.h"

static enum exit_status run(const struct request *request)
{
    (void)request;
    struct context context;
    if (!subcommand_context(&context))
        return EXIT_UNUSABLE;
    struct cache *cache = context_open_cache(&context, CACHE_FOR_USER);
    if (!cache_clear(cache))
        return subcommand_log_trouble(cache);
    print("Removed the log, the reproducers and the remembered facts in %s\n", cache_folder(cache));
    cache_close(cache);
    return EXIT_FINE;
}

const struct subcommand clean_command = {
    .name = "clean",
    .synopsis = "",
    .summary = "Remove the log, the reproducers and all cached results",
    .details = "No build folder is affected.\n",
    .run = run,
};

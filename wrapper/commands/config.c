#include "wrapper/base/json.h"
#include "wrapper/base/say.h"
#include "wrapper/commands/commands.h"
#include "wrapper/toolchain/toolkits.h"

/* Where the default is to look for something, shows what was found. */
static void fill_in_found(struct context *context)
{
    struct settings *settings = &context->settings;
    struct compiler compiler;
    const char *error = NULL;
    if (!settings->nvcc && toolchain_find(&compiler, context, (struct compiler_search){0}, &error))
        settings->sources[SETTING_NVCC] = (struct setting_source){compiler.path, "found"};
    if (settings->dir)
        settings->sources[SETTING_DIR].value = settings->dir;
}

static enum exit_status run(const struct request *request)
{
    struct context context;
    if (!subcommand_context(&context))
        return EXIT_UNUSABLE;
    fill_in_found(&context);

    struct text json = {0};
    json_begin_object(&json, NULL);
    for (enum setting_key key = SETTING_NVCC; key < SETTING_COUNT; key++) {
        const struct setting_source *source = &context.settings.sources[key];
        json_begin_object(&json, setting_name(key));
        json_string(&json, "value", source->value);
        json_string(&json, "origin", source->origin);
        json_end_object(&json);
        if (!request->json)
            print("%-10s = %-24s # %s\n", setting_name(key), str_replace(source->value, "\n", " "),
                  source->origin);
    }
    json_end_object(&json);
    if (request->json)
        print_json(json.data);
    return EXIT_FINE;
}

const struct subcommand config_command = {
    .name = "config",
    .synopsis = "[--json]",
    .summary = "Print each setting, and where its value came from",
    .switches = "--json",
    .run = run,
};

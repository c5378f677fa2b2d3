#include "wrapper/base/say.h"
#include "wrapper/commands/commands.h"
#include "wrapper/toolchain/shadow.h"
#include "wrapper/toolchain/toolkits.h"

#include <stdio.h>

static enum exit_status run(const struct request *request)
{
    struct context context;
    if (!subcommand_context(&context))
        return EXIT_UNUSABLE;
    struct compiler compiler;
    const char *error = NULL;
    const char *root = NULL;
    if (toolchain_find(&compiler, &context, (struct compiler_search){0}, &error)) {
        const struct toolkit toolkit =
            compiler_toolkit(&compiler, context_open_cache(&context, CACHE_FOR_BUILD));
        cache_close(context.cache);
        root = request_value(request, "--real") ? shadow_real_root(compiler.path, &toolkit, &error)
                                                : shadow_make(compiler.path, &toolkit, &error);
    }
    if (!root) {
        say_error("%s", error);
        return EXIT_UNUSABLE;
    }
    /* A script reads this, so it is the path byte for byte. */
    (void)puts(root);
    return EXIT_FINE;
}

const struct subcommand toolkit_command = {
    .name = "toolkit",
    .synopsis = "[--real]",
    .summary = "Print a folder to use as CUDA_HOME, whose bin/nvcc is nvcc-safe",
    .details = "  --real   print the real toolkit's folder, for example for a run path\n\n"
               "The folder holds links to the real toolkit. `clean` does not remove it.\n",
    .switches = "--real",
    .run = run,
};

#include "wrapper/base/say.h"
#include "wrapper/commands/commands.h"
#include "wrapper/config/install.h"

static enum exit_status run(const struct request *request)
{
    if (request->json)
        print_json(str_format("{\"version\":\"" NVCC_SAFE_VERSION "\",\"commit\":\"%s\"}",
                              install_commit()));
    else
        print("nvcc-safe " NVCC_SAFE_VERSION " (%s)\n", install_commit());
    return EXIT_FINE;
}

const struct subcommand version_command = {
    .name = "version",
    .synopsis = "[--json]",
    .summary = "Print the version of nvcc-safe",
    .switches = "--json",
    .run = run,
};

#include "wrapper/base/say.h"
#include "wrapper/commands/commands.h"

static const char *const setting_summaries[SETTING_COUNT] = {
    [SETTING_NVCC] = "the real compiler (default: found on PATH)",
    [SETTING_CUDA] = "the toolkit's version, such as 12.9, or auto",
    [SETTING_TARGETS] = "GPUs to run on: local, none, all-major, or a list such as 86,90",
    [SETTING_STRICT] = "fail when no code can be built for a wanted GPU",
    [SETTING_WERROR] = "fail a compile that gets a warning from one of our rules",
    [SETTING_RETRIES] = "number of retries after a crash",
    [SETTING_WORKAROUND] = "after a repeatable crash, try less optimisation",
    [SETTING_WAIT] = "seconds to wait for other compiles when memory is short",
    [SETTING_TIMEOUT] = "seconds after which a stage counts as hung, and is treated as a crash",
    [SETTING_LEGACY] = "keep old GPUs' execution behaviour: auto, on, off",
    [SETTING_GUARD] = "make programs report their failed CUDA calls: auto, on or off",
    [SETTING_PRUNE] = "compile only what the wanted GPUs need",
    [SETTING_THREADS] = "auto compiles targets in parallel on idle job slots",
    [SETTING_LAUNCHER] = "ccache or sccache, run after our rewriting",
    [SETTING_RULES] = "more rule files",
    [SETTING_SKIP] = "names of rules to turn off",
    [SETTING_DIR] = "the folder for the log and the reproducers",
    [SETTING_MAX_SIZE] = "how large that folder may grow",
    [SETTING_QUIET] = "print no notes about changes",
    [SETTING_DISABLE] = "pass every call to nvcc unchanged",
};

static enum exit_status run(const struct request *request)
{
    if (request->operands.count) {
        const struct subcommand *subcommand = subcommand_find(request->operands.at[0]);
        if (!subcommand) {
            say_error("%s", subcommand_unknown(request->operands.at[0]));
            return EXIT_UNUSABLE;
        }
        subcommand_print_help(subcommand);
        return EXIT_FINE;
    }
    print("nvcc-safe is a drop-in nvcc that builds old CUDA code for today's GPUs.\n\n"
          "usage: nvcc-safe run -- COMMAND     run a build, such as make, and repair it\n"
          "       nvcc-safe ARGS               as nvcc; --help and --version are nvcc's own\n"
          "       nvcc-safe PATH/TO/nvcc ARGS  as a compiler launcher\n"
          "       nvcc-safe SUBCOMMAND ...     see `nvcc-safe help SUBCOMMAND`\n\n"
          "Subcommands:\n");
    for (const struct subcommand *const *each = subcommands; *each; each++)
        print("  %-11s %s\n", (*each)->name, (*each)->summary);
    print("\nSettings, as `key = value` in .nvcc-safe.conf or as NVCC_SAFE_KEY in the "
          "environment:\n");
    for (enum setting_key key = SETTING_NVCC; key < SETTING_COUNT; key++)
        print("  %-11s %s\n", setting_name(key), setting_summaries[key]);
    return EXIT_FINE;
}

const struct subcommand help_command = {
    .name = "help",
    .synopsis = "[SUBCOMMAND]",
    .summary = "Print this help, or that of a subcommand",
    .most_operands = 1,
    .run = run,
};

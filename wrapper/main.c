#include "wrapper/base/become.h"
#include "wrapper/base/path.h"
#include "wrapper/base/say.h"
#include "wrapper/base/system.h"
#include "wrapper/call/compile.h"
#include "wrapper/commands/commands.h"
#include "wrapper/crash/recover_stage.h"
#include "wrapper/intercept/intercepted.h"
#include "wrapper/intercept/preload/redirect.h"
#include "wrapper/shim/stage_run.h"
#include "wrapper/survey/local_gpus.h"

int main(int argc, char **argv)
{
    const struct words all = system_start(argc, argv);
    const char *name = all.at[0];
    const char *first = all.count > 1 ? all.at[1] : "";
    const struct words arguments = words_from(&all, 1);
    const struct words rest = words_from(&all, 2);

    if (str_equal(first, RECOVER_ARGUMENT))
        return recover_stage(&rest);
    if (str_equal(first, LOCAL_GPUS_ARGUMENT))
        return local_gpus_answer();
    if (str_equal(first, REDIRECT_WORD) && rest.count >= 2)
        intercepted(&rest);
    if (str_equal(first, RUN_START_WORD) && rest.count)
        become(NULL, &rest);

    /* Under the name nvcc we are nvcc and nothing else. */
    const bool is_nvcc = str_equal(path_program(name), "nvcc");
    const struct subcommand *subcommand = is_nvcc ? NULL : subcommand_find(first);
    if (subcommand)
        return (int)subcommand_run(subcommand, &rest);
    const char *mistake = is_nvcc ? NULL : subcommand_mistake(&arguments);
    if (mistake) {
        say_error("%s", mistake);
        return EXIT_NEGATIVE;
    }

    const struct invocation invocation = invocation_of(name, &arguments);
    compile(&nvcc_kind, &invocation);
}

#include "wrapper/config/hook.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/config/hook_variables.h"
#include "wrapper/config/install.h"

#include <string.h>

static const char *hook_path(void)
{
    return install_helper(platform.windows ? "stage-hook.exe" : "stage-hook.so");
}

static const char *shim_path(void)
{
    return install_helper(str_format("stage-shim%s", platform.program_suffix));
}

/* nvcc.exe gives each command to the program that COMSPEC names. */
static struct words as_shell(const char *hook, const char *shim, const char *journal)
{
    const char *folder = file_lasting_alias(path_parent(hook));
    const char *shell = system_env(system_env(SHELL_VARIABLE) ? SHELL_VARIABLE : "COMSPEC");
    if (!folder || !shell)
        return (struct words){0};
    folder = str_replace(folder, "/", "\\");
    return WORDS(str_format(JOURNAL_VARIABLE "=%s", journal),
                 str_format(SHIM_VARIABLE "=%s\\%s", folder, path_name(shim)),
                 str_format(SHELL_VARIABLE "=%s", shell),
                 str_format("COMSPEC=%s\\%s", folder, path_name(hook)));
}

struct words hook_environment(const char *journal)
{
    const char *shim = shim_path();
    const char *hook = hook_path();
    if (!journal || !file_is_program(shim) || !file_exists(hook))
        return (struct words){0};
    if (platform.windows)
        return as_shell(hook, shim, journal);
    /* LD_PRELOAD has no way to quote. */
    if (strpbrk(hook, " :$") && !(hook = file_plain_alias(hook)))
        return (struct words){0};

    const char *preloaded = system_env("LD_PRELOAD");
    return WORDS(
        str_format(JOURNAL_VARIABLE "=%s", journal), str_format(SHIM_VARIABLE "=%s", shim),
        preloaded ? str_format(PRELOAD_VARIABLE "=%s", preloaded) : PRELOAD_VARIABLE,
        str_format("LD_PRELOAD=%s%s%s", preloaded ? preloaded : "", preloaded ? ":" : "", hook));
}

const char *hook_stamp(void)
{
    return str_format("%s %s", file_stamp(hook_path()), file_stamp(shim_path()));
}

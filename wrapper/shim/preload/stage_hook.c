/*
 * stage-hook.so, preloaded into nvcc. nvcc runs every stage with system(), and this puts the shim
 * in front of each command. nvcc prints its commands before that, so -v and --dryrun are its own.
 * In any other program (a script or a compiler cache on the way to nvcc) it does nothing.
 */
#include "wrapper/config/hook_variables.h"
#include "wrapper/shim/preload/plain_command.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

static bool active;

static bool is_nvcc(void)
{
    static const char profile[] = "nvcc.profile";
    char path[PATH_MAX + sizeof profile] = "";
    char *slash = readlink("/proc/self/exe", path, PATH_MAX) > 0 ? strrchr(path, '/') : NULL;
    if (!slash || strncmp(slash + 1, "nvcc", 4) != 0)
        return false;
    memcpy(slash + 1, profile, sizeof profile);
    return access(path, F_OK) == 0;
}

__attribute__((constructor)) static void start(void)
{
    const char *journal = getenv(JOURNAL_VARIABLE);
    if (!journal || !getenv(SHIM_VARIABLE) || !is_nvcc())
        return;
    /* The stages and the user's program get the LD_PRELOAD that they would have had. */
    const char *preloaded = getenv(PRELOAD_VARIABLE);
    (void)(preloaded ? setenv("LD_PRELOAD", preloaded, 1) : unsetenv("LD_PRELOAD"));

    const int fd = open(journal, O_WRONLY | O_APPEND | O_CLOEXEC);
    if (fd >= 0) {
        active = dprintf(fd, "driver\t%d\t%d\n", (int)getpid(), (int)getppid()) > 0;
        (void)close(fd);
    }
}

__attribute__((visibility("default"))) int system(const char *command)
{
    int (*real_system)(const char *) = NULL;
    const void *address = dlsym(RTLD_NEXT, "system");
    memcpy(&real_system, &address, sizeof real_system);
    const char *shim = getenv(SHIM_VARIABLE);
    if (!active || !command || !shim)
        return real_system(command);

    /* The shim costs about what a shell does, so where it can take the shell's place it is free. */
    int status = 0;
    char ending[sizeof END_BY_ARGUMENT + 16];
    if (!getenv(PROGRAM_VARIABLE) && plain_command_run(shim, command, &status)) {
        if (status == -1 || !WIFSIGNALED(status))
            return status;
        /*
         * Shells differ in what they print and return for a signal, so the real shell is made to
         * see it.
         */
        (void)snprintf(ending, sizeof ending, END_BY_ARGUMENT " %d", WTERMSIG(status));
        command = ending;
    }

    /* The shell expands the variable, so the shim's path is never read as shell code. */
    char *shimmed = NULL;
    if (asprintf(&shimmed, "\"$" SHIM_VARIABLE "\" %s", command) < 0)
        return command == ending ? status : real_system(command);
    status = real_system(shimmed);
    free(shimmed);
    return status;
}

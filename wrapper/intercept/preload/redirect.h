/*
 * The library that `nvcc-safe run` preloads into a build. It turns each start of nvcc or of a host
 * compiler, and CMake's configure step, into a start of nvcc-safe, and leaves every other program
 * as it is.
 *
 * It may run between vfork and exec, so it allocates only on the stack and takes no lock.
 */
#ifndef NVCC_SAFE_REDIRECT_H
#define NVCC_SAFE_REDIRECT_H

#include "wrapper/config/hook_variables.h"

#include <stdbool.h>

/* The first word that the library gives nvcc-safe. */
#define REDIRECT_WORD "--nvcc-safe-intercepted"
/*
 * `nvcc-safe RUN_START_WORD COMMAND...` becomes the command. The library redirects what a process
 * starts, so this lets it see a command that is itself a compiler.
 */
#define RUN_START_WORD "--nvcc-safe-start"

/* Set for all that runs below a configure step which nvcc-safe has started. */
#define REDIRECT_IN_CMAKE_VARIABLE "NVCC_SAFE_IN_CMAKE"

struct start {
    const char *program;
    char *const *argv;
    char *const *environment;
};

/* Makes the real call. `context` is what was given to redirect_start(). */
typedef int (*starter)(const struct start *start, const void *context);

/* `searches` says that the call looks a bare name up on PATH. */
int redirect_start(struct start start, bool searches, starter real, const void *context);

/*
 * For system() and popen(), whose shell glibc starts by a call that no library can see. If the
 * environment has lost our variables, returns a command that puts them back and then runs this one
 * in a new shell, for the caller to free. Otherwise NULL. Not for use after vfork.
 */
char *redirect_shell_command(const char *command);

/* The wrapper, if `path` is the nvcc of a toolkit that is not installed. Otherwise NULL. */
const char *redirect_missing_nvcc(const char *path);

#endif

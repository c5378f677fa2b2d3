/* Tries a patch: runs a command with bare nvcc in a patched copy of the project. */
#ifndef NVCC_SAFE_VERIFY_H
#define NVCC_SAFE_VERIFY_H

#include "wrapper/port/built.h"

enum verification {
    VERIFICATION_NOT_ASKED,
    VERIFICATION_PASSED,
    VERIFICATION_FAILED,
    VERIFICATION_IMPOSSIBLE, /* the command did not run, and an error has said why */
};

/* The command's output goes to stderr. Afterwards this process may no longer see the project. */
enum verification port_verify(const struct project *project, const struct builts *builts,
                              const struct words *command);

#endif

/*
 * The hook, and the shim that it puts in front of each stage. On Linux the hook is a library that
 * is preloaded into nvcc. On Windows it is a program that nvcc takes for the shell.
 */
#ifndef NVCC_SAFE_HOOK_H
#define NVCC_SAFE_HOOK_H

#include "wrapper/base/words.h"

/*
 * The variables that load it into nvcc, or none if it is not installed. Once loaded, it writes a
 * first line to the journal.
 */
struct words hook_environment(const char *journal);
/* Changes when the hook or the shim does. */
const char *hook_stamp(void);

#endif

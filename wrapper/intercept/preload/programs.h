/* What the preloaded library needs to know about a program's file. It leaves errno as it was. */
#ifndef NVCC_SAFE_PROGRAMS_H
#define NVCC_SAFE_PROGRAMS_H

#include <limits.h>
#include <stdbool.h>

bool program_is_runnable(const char *path);

/*
 * The file that execvp() would start for a bare name, or NULL. Like it, this goes by the caller's
 * PATH, and not by the one that the new program is given.
 */
const char *program_on_path(const char *name, char found[PATH_MAX]);

/* False for a script that we interpret, and for a program under a debugger's or emulator's loader.
 */
bool program_is_this_process(const char *path);

/* False if its dynamic loader could not load us: one for 32 bits, or another C library's. */
bool program_can_preload(const char *path);

#endif

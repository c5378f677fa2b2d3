/* Writes a file that the user asked a subcommand for. */
#ifndef NVCC_SAFE_SAVE_H
#define NVCC_SAFE_SAVE_H

#include <stdbool.h>

/* "-" is stdout. Others may read the file, as the umask says. After a failure, it says why. */
bool save(const char *path, const char *content);

#endif

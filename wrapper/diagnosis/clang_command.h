/* Translates a logged call into the command that makes clang read its source as the compiler did.
 */
#ifndef NVCC_SAFE_CLANG_COMMAND_H
#define NVCC_SAFE_CLANG_COMMAND_H

#include "cache/record.h"
#include "wrapper/cuda/toolkit.h"
#include "wrapper/cuda/unit.h"

struct clang_setting {
    const struct record *call;
    const struct command *command; /* as it last ran, with its repairs */
    const struct unit *unit;
    const struct toolkit *toolkit; /* NULL for a host compiler's call */
    const char *editor_folder;     /* share/nvcc-safe/editor */
};

/* Only what decides the meaning of the source is kept. The first word is the host compiler. */
struct words clang_command(const struct clang_setting *setting, const char *source);

#endif

/* The words of a gcc or clang command, each with the step that it is for. */
#ifndef NVCC_SAFE_GCC_COMMAND_H
#define NVCC_SAFE_GCC_COMMAND_H

#include "wrapper/base/words.h"

/* What a word of gcc's command line is for, once preprocessing is a step of its own. */
enum role { ROLE_BOTH, ROLE_PREPROCESS, ROLE_COMPILE, ROLE_SOURCE };

struct part {
    enum role role;
    struct words words;
    const char *language; /* as -x has set it, or NULL */
};

struct parts LIST(struct part);

/* Every word but the program's name is in one part, in order. An option keeps its value. */
struct parts gcc_command_parts(const struct words *argv);

#endif

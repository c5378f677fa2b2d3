/* Commands that ask the compiler about a unit, and leave nothing behind. */
#ifndef NVCC_SAFE_QUERY_H
#define NVCC_SAFE_QUERY_H

#include "wrapper/cuda/command.h"

enum query_targets { TARGETS_KEPT, TARGETS_LEFT_OUT };

/* The command's words, but for its inputs and for what says what to make and where to put it. */
struct words query_options(const struct command *command, enum query_targets targets);

#endif

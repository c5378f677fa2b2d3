/* Commands that ask the compiler about a unit, and leave nothing behind. */
#ifndef NVCC_SAFE_QUERY_H
#define NVCC_SAFE_QUERY_H

#include "wrapper/cuda/command.h"

enum query_targets { TARGETS_KEPT, TARGETS_LEFT_OUT };

/* The command's words, without its inputs and the options that choose the phase and the output. */
struct words query_options(const struct command *command, enum query_targets targets);

#endif

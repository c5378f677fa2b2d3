/*
 * Most calls of gcc under `run` have nothing to do with CUDA, and loading the rules and the log
 * takes longer than all else that we do for them. A call is plain if nothing can change it unless
 * the compiler prints something. It then runs first, and is planned only if that happens.
 */
#ifndef NVCC_SAFE_PLAIN_CALL_H
#define NVCC_SAFE_PLAIN_CALL_H

#include "wrapper/config/context.h"
#include "wrapper/cuda/unit.h"

/* For the environment of `run`'s command: what its rules ask of a plain call. */
const char *plain_call_terms(const struct rules *rules);

/* For a command that names nothing of CUDA's. */
bool call_is_plain(const struct command *command, const struct unit *unit,
                   const struct settings *settings);

/* No later call in this folder is plain, so that remembered repairs spare it an attempt. */
void plain_call_note_repair(const struct settings *settings);

#endif

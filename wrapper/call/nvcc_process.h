/* Turns a plan into the process that carries it out. */
#ifndef NVCC_SAFE_NVCC_PROCESS_H
#define NVCC_SAFE_NVCC_PROCESS_H

#include "wrapper/base/process.h"
#include "wrapper/call/call.h"
#include "wrapper/call/outputs.h"

struct launch {
    struct process process;
    struct words plain_argv; /* the real compiler and the plan's words, as a user would type them */
    bool supervised;
    struct words temporary_files;
};

struct launch launch_prepare(const struct call *call, const struct plan *plan,
                             const struct outputs *outputs);
void launch_finish(struct launch *launch);

#endif

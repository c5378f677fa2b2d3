/* Puts ccache or sccache between us and nvcc, in such a way that a hit is never stale. */
#ifndef NVCC_SAFE_COMPILER_CACHE_H
#define NVCC_SAFE_COMPILER_CACHE_H

#include "wrapper/call/nvcc_process.h"

/* Fills in what the planner must know about caches, behind us and in front of us. */
void launcher_survey(struct call *call, const struct unit *unit);

/* Whether the plan's launcher can be told to write a draft in place of the output. */
bool launcher_takes_draft(const struct plan *plan);

/* The plan's command as its launcher must be given it. Adds to the launch what else that takes. */
struct command launcher_prepare(struct launch *launch, const struct call *call,
                                const struct plan *plan, const struct outputs *outputs);

#endif

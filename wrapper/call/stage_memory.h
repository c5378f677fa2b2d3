/* Remembers how much memory each stage of a unit took, and tells the stages of its next compile. */
#ifndef NVCC_SAFE_STAGE_MEMORY_H
#define NVCC_SAFE_STAGE_MEMORY_H

#include "wrapper/call/call.h"
#include "wrapper/shim/memory_turn.h"

/* Before the first attempt. Returns what was remembered. */
struct memory_needs stage_memory_hand_down(const struct call *call, const struct plan *plan);
void stage_memory_keep(const struct call *call, const struct plan *plan,
                       const struct memory_needs *before, const struct spans *spans);

#endif

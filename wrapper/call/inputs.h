/* Notes what a call read and where it ran, so that `report` can tell which failures are flaky. */
#ifndef NVCC_SAFE_INPUTS_H
#define NVCC_SAFE_INPUTS_H

#include "wrapper/call/attempt.h"

/* `run` sets it to the time of its start, in microseconds. */
#define RUN_START_VARIABLE "NVCC_SAFE_RUN_START"

/* After the last attempt. `project` is the folder that differs between checkouts. */
struct call_inputs inputs_of(const struct call *call, const struct plan *plan,
                             const struct attempt *attempt, const char *project);

#endif

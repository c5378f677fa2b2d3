/* Undoes a repair that made things worse, so that the user sees their own code's errors. */
#ifndef NVCC_SAFE_WITHDRAW_H
#define NVCC_SAFE_WITHDRAW_H

#include "wrapper/call/attempt.h"

struct error_tally errors_of(const struct attempt *attempt);

/*
 * For a failure that no further rule recognises. Withdraws the repairs that are `tentative`, or
 * else one whose header has an error, or else the latest that left more errors than they found, or
 * the same. Returns whether there was any.
 */
bool withdraw_repairs(struct plan_input *input, const struct plan *plan,
                      const struct attempt *attempt);

#endif

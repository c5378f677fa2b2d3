/* Draws from an attempt the evidence for the next plan. */
#ifndef NVCC_SAFE_LEARN_H
#define NVCC_SAFE_LEARN_H

#include "wrapper/call/attempt.h"

/* Records what a stage found that it needs. Returns whether any of it is new. */
bool learn_needs(struct plan_input *input, const struct attempt *attempt);

/* Adds the rules that the output calls for. Returns whether there were any. */
bool learn_repairs(struct plan_input *input, const struct plan *plan,
                   const struct attempt *attempt);

/* Gives up the added targets that the failure may be due to. Returns whether there were any. */
bool learn_lost_targets(struct plan_input *input, const struct plan *plan,
                        const struct attempt *attempt);

/* The last resort: withdraws repairs that made the errors worse. Returns whether there were any. */
bool learn_harmful_repairs(struct plan_input *input, const struct plan *plan,
                           const struct attempt *attempt);

#endif

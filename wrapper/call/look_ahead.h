/*
 * Skips attempts that are certain to fail. If a unit's source may match a rule's sign, it is
 * preprocessed, and the errors that its tokens make certain are handled as if nvcc had printed
 * them. So looking ahead changes only the time that a call takes.
 */
#ifndef NVCC_SAFE_LOOK_AHEAD_H
#define NVCC_SAFE_LOOK_AHEAD_H

#include "wrapper/call/remembered_repairs.h"

#define RULE_LOOK_AHEAD "look-ahead"

/* Before the first attempt. Returns whether the evidence and the plan have gained anything. */
bool look_ahead(struct call *call, struct plan *plan, struct remembered *memory);

/*
 * Call after a success. If it needed new repairs, later units of the build look ahead on weaker
 * hints.
 */
void look_ahead_inform_build(const struct call *call);

#endif

/*
 * Lock-step makes a race within a warp harmless only if the accesses run in the order of the
 * source. The compiler may merge or move those that are not volatile, and the two sides of a branch
 * run in no fixed order. This reads a function's PTX for proof that neither can happen.
 */
#ifndef NVCC_SAFE_RACE_PROOF_H
#define NVCC_SAFE_RACE_PROOF_H

#include "wrapper/base/words.h"

/*
 * `function` is a mangled name, and what it calls counts too. `places` are all the lines of its
 * races, as file:line. Where they or the PTX's lines are missing, every access to shared memory
 * counts. With `spans_functions`, the race's other side is in another function.
 */
bool race_is_ordered(const struct text *ptx, const char *function, const struct words *places,
                     bool spans_functions);

#endif

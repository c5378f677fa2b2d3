/* Converts what the edits inside the stages found into the call's changes and warnings. */
#ifndef NVCC_SAFE_FINDINGS_H
#define NVCC_SAFE_FINDINGS_H

#include "wrapper/call/call.h"
#include "wrapper/edit/result.h"

/* Each warning keeps an entry of its own, with its place. */
void findings_record(const struct findings *findings, const struct rules *rules,
                     struct changes *changes, struct changes *warnings);

/* After a compiler cache's hit no stage has run, and their warnings are only in its output. */
struct findings findings_replayed(const struct output *output);

/*
 * Compiles a plan's one CUDA source into the temporary folder, and prints nothing.
 * Returns false if there is no such source, or if it does not compile as it is.
 */
bool findings_of_trial(const struct call *call, const struct plan *plan, struct findings *findings);

#endif

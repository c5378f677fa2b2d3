/*
 * The output files of one attempt. The attempt may still be discarded or killed, and make treats
 * any file with an output's name as finished. So each is written as a draft if possible, and is
 * otherwise removed as soon as it is known to be unwanted.
 */
#ifndef NVCC_SAFE_OUTPUTS_H
#define NVCC_SAFE_OUTPUTS_H

#include "wrapper/base/output.h"
#include "wrapper/plan/plan.h"
#include "wrapper/shim/draft.h"

struct output_file {
    struct draft draft; /* its path is NULL for a file that is written in place */
    const char *stamp;  /* of the output, before the attempt */
};

struct outputs LIST(struct output_file);

enum output_manner { OUTPUTS_IN_PLACE, OUTPUTS_AS_DRAFTS };

/* Before the attempt. An output that is also an input is left out, as it must never be removed. */
struct outputs outputs_watch(const struct plan *plan, const struct words *paths,
                             enum output_manner manner);
struct drafts outputs_drafts(const struct outputs *outputs);
/* Where the attempt has written that output. */
const char *outputs_locate(const struct outputs *outputs, const char *path);
/* Replaces the drafts' names with the outputs' names in what the tools printed. */
void outputs_name_in(const struct outputs *outputs, struct output *printed);

/* Takes away all that the attempt wrote. What was there before, and was not written over, stays. */
void outputs_discard(const struct outputs *outputs);
/*
 * Call after a failed link. A linker that writes in place removes the earlier program, so we do
 * too.
 */
void outputs_remove_earlier(const struct outputs *outputs);
/* Returns what went wrong, or NULL. */
const char *outputs_publish(const struct outputs *outputs);

#endif

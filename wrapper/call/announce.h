/* Prints notes and warnings about changes, in the same form everywhere. */
#ifndef NVCC_SAFE_ANNOUNCE_H
#define NVCC_SAFE_ANNOUNCE_H

#include "cache/record.h"
#include "wrapper/base/output.h"
#include "wrapper/config/context.h"

/* The full form, for `show` and `explain`: "dropped -flto: REASON [host-lto]". */
const char *change_describe(const struct change *change);

/*
 * A short note for each change, without its reason, unless `quiet` is on. A rule gets a note only
 * from the first call of the build that uses it. `build` is NULL for a call that is part of none.
 */
void announce_changes(struct context *context, const char *build, const struct changes *changes);
/* A warning about a source line is printed once per build. Other warnings are always printed. */
void announce_warning(struct context *context, const char *build, const struct change *warning);
/* Applies the same limit to the warnings that our stages wrote into the compiler's held output. */
void announce_drop_repeats(struct context *context, const char *build, struct output *output);
/* The note that nothing says which GPUs the result is for. A call outside a build prints none. */
void announce_no_gpu(struct context *context, const char *build);

/* An error line with the cause, and then a line with the fix, unless that is NULL. */
void announce_error(const char *rule, const char *cause, const char *fix);
/* Problems with our own files and with the user's settings and patterns, once per build. */
void announce_troubles(struct context *context, const char *build);

#endif

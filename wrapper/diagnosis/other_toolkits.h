/* After a `run` that failed: whether another toolkit would compile the unit that this one cannot.
 */
#ifndef NVCC_SAFE_OTHER_TOOLKITS_H
#define NVCC_SAFE_OTHER_TOOLKITS_H

#include "wrapper/intercept/run_toolkit.h"

struct toolkit_hint {
    const char *text; /* NULL for none */
    bool is_tried;    /* that toolkit has compiled the unit */
};

/* Compiles the build's first failed unit with the other toolkits, into a temporary folder. */
struct toolkit_hint other_toolkits_try(struct context *context, const struct run_toolkit *choice,
                                       const struct words *command, const char *build);

#endif

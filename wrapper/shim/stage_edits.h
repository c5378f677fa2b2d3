/* The edits of what nvcc's own stages read and write. Each returns false if the stage has to fail.
 */
#ifndef NVCC_SAFE_STAGE_EDITS_H
#define NVCC_SAFE_STAGE_EDITS_H

#include "wrapper/shim/editing.h"

/* Before the stage. It begins the editing, which must last until the other has been called. */
bool stage_edit_input(struct editing *editing, const struct shim_options *options,
                      const struct words *argv);
/* After it has succeeded. */
bool stage_edit_output(struct editing *editing);

#endif

/*
 * A tool writes the user's output under a draft's name, which becomes the output's only when the
 * file is finished and will not be compiled again. So no kill can leave anything else there.
 */
#ifndef NVCC_SAFE_DRAFT_H
#define NVCC_SAFE_DRAFT_H

#include "wrapper/base/words.h"

struct draft {
    const char *output;
    const char *path;
};

struct drafts LIST(struct draft);

/*
 * A free name for the output's draft, or NULL where it has to be written in place: it is a link or
 * a device, or its folder takes no new file.
 */
const char *draft_name(const char *output);

/* The file that a stage of nvcc or a host compiler is told to write, or NULL. */
const char *draft_output_of(const struct words *argv);

/*
 * Makes the command write the draft, with the same bytes and the same other files as before.
 * Returns false, and changes nothing, if that cannot be done.
 */
bool draft_redirect(struct words *argv, const struct draft *draft);

/* Gives the draft, if there is one, the output's name. After a failure, file_error() says why. */
bool draft_publish(const struct draft *draft);

#endif

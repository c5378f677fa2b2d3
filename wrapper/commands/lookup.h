/* Finds the call or the bundle that a user names. Both say what is wrong when they fail. */
#ifndef NVCC_SAFE_LOOKUP_H
#define NVCC_SAFE_LOOKUP_H

#include "wrapper/config/context.h"

/* The call with that ID, or the newest for "last", as JSON. NULL on failure. */
const char *lookup_call(struct context *context, const char *id);

struct bundle {
    const char *folder;
    const char *script;
    int status;            /* of the crash */
    const char *input;     /* the file that can be shrunk, or NULL */
    const char *signature; /* what the crash prints, or "" if only its status identifies it */
};

/* By the ID of a call, by the bundle's name, or by its folder. */
bool lookup_bundle(struct context *context, const char *id, struct bundle *bundle);

#endif

/*
 * A unit's source and the project's headers that it includes, read with no compiler. What cannot
 * be told that way is left out, so whatever is found here is really compiled.
 */
#ifndef NVCC_SAFE_OWN_SOURCE_H
#define NVCC_SAFE_OWN_SOURCE_H

#include "wrapper/base/words.h"
#include "wrapper/syntax/slice.h"

struct source_request {
    struct words sources;
    struct words include_path;
    struct words foreign; /* folders whose headers are a library's, and are not read */
    struct words spare;   /* folders to try for a header that is nowhere on the path */
    struct words macros;  /* the names that are defined from the start */
    size_t budget;        /* of bytes, past which files are left out; 0 for no limit */
};

struct own_file {
    const char *path;
    const char *text;
    /*
     * Its text, with blanks for comments, the insides of literals, code under an #if that is not
     * known to hold, and the bodies of macros that nothing uses.
     */
    char *code;
};

struct own_source {
    struct LIST(struct own_file) files;
    struct words spare_used; /* those of the spare folders in which a header was found */
    struct TABLE(struct name_facts) names;
};

struct own_source own_source_read(const struct source_request *request);

/* Whether the command or any of the files may define it, under whatever condition. */
bool own_source_defines(struct own_source *source, const char *macro);

#endif

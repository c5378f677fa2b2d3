/* The contents of a bundle while they are gathered, and how they are written. */
#ifndef NVCC_SAFE_CONTENTS_H
#define NVCC_SAFE_CONTENTS_H

#include "cache/bundles.h"
#include "wrapper/crash/reproducer.h"

/* The version of the bundle's layout, which crash.ini records. */
enum { BUNDLE_FORMAT = 1 };

struct reproducer {
    const struct crash_context *context;
    const char *tool;           /* the program's full path */
    struct words arguments;     /* to replay with, naming inputs as they are named in input/ */
    struct words environment;   /* NAME=value that the tool needs */
    struct bundle_files inputs; /* named without the folder */
    const char *main_input;     /* the one that `reduce` shrinks, or NULL */
    const char *folder;         /* if not NULL, it replays only there, on the original files */
    struct words remarks;       /* how the replay differs from the original run */
};

/* Adds an input under a plain name made from `path` that no other has, and returns that name. */
const char *reproducer_add_input(struct reproducer *reproducer, const char *path,
                                 struct text content);

/* Runs the program, and returns what it printed on stdout. Fails unless it succeeds. */
bool reproducer_capture(const struct words *argv, const struct text *input, struct text *printed);

const char *reproducer_store(const struct settings *settings, const struct reproducer *reproducer);

#endif

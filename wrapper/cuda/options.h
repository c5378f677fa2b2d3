/* nvcc's options: how each is spelled, whether it takes a value, and what it asks for. */
#ifndef NVCC_SAFE_OPTIONS_H
#define NVCC_SAFE_OPTIONS_H

#include "wrapper/base/words.h"

enum option_trait {
    OPTION_VALUE = 1 << 0,
    OPTION_GLUED = 1 << 1, /* its value may follow with nothing between, as in -O2 */

    OPTION_INFORMS = 1 << 2,
    OPTION_PREPROCESSES = 1 << 3,
    OPTION_MAKES_VIRTUAL = 1 << 4,
    OPTION_DEVICE_LINKS = 1 << 5,
    OPTION_MAKES_CUBIN = 1 << 6,
    OPTION_COMPILES = 1 << 7,
    OPTION_OTHER_PHASE = 1 << 8,
    /* It says how far the compiler goes. */
    OPTION_PHASE = OPTION_PREPROCESSES | OPTION_MAKES_VIRTUAL | OPTION_DEVICE_LINKS |
                   OPTION_MAKES_CUBIN | OPTION_COMPILES | OPTION_OTHER_PHASE,

    OPTION_NAMES_OUTPUT = 1 << 9,
    OPTION_DEPENDENCIES = 1 << 10, /* for the dependency file that a compile writes on its way */
    OPTION_LEAVES_FILES = 1 << 11, /* others than those two */
    OPTION_RUNS = 1 << 12,
    /* A command that we rerun for ourselves must not have these. */
    OPTION_SIDE_EFFECT =
        OPTION_NAMES_OUTPUT | OPTION_DEPENDENCIES | OPTION_LEAVES_FILES | OPTION_RUNS,

    OPTION_SHOWS_STAGES = 1 << 13,
    OPTION_NAMES_TARGET = 1 << 14,
    OPTION_LTO = 1 << 15,
};

struct option_spec {
    const char *name;      /* the short spelling, with its dash: "-arch" */
    const char *long_name; /* "--gpu-architecture" */
    unsigned traits;       /* --help gives only OPTION_VALUE; option_traits() has the rest */
};

/* Those that one toolkit lists in --help. Lookups add the ones that every toolkit has or hides. */
struct options LIST(struct option_spec);

/* Reads `nvcc --help`. */
struct options options_from_help(const char *help);
/* Finds the option spelled by the first `size` bytes, in either spelling, or returns NULL. */
const struct option_spec *options_find(const struct options *options, const char *word,
                                       size_t size);

/* Of the option with this short spelling. None for one that we do not act on. */
unsigned option_traits(const char *name);
/* Whether this is an option of gcc, clang or an old nvcc, unknown to nvcc, whose value is the next
 * word. */
bool option_is_host_pair(const char *word);

#endif

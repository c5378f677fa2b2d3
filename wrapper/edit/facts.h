/* What the planner knows of a unit, and the edits inside its stages go by. */
#ifndef NVCC_SAFE_FACTS_H
#define NVCC_SAFE_FACTS_H

#include "wrapper/cuda/arch.h"

/* Each but the first is an obstacle to retargeting PTX to Pascal. */
enum retargeting {
    RETARGETING_WORKS,
    RETARGETING_UNTRIED, /* this toolkit has not been probed yet */
    RETARGETING_FAILS,
    RETARGETING_BYPASSED, /* by link-time optimisation */
};

enum guard_use {
    GUARD_NEVER,
    GUARD_WITH_REPAIRS, /* only if the unit's kernels turn out to need a repair */
    GUARD_ALWAYS,
};

/* A GPU that we serve from the PTX of an older architecture. */
struct derivation {
    int from;
    int gpu;
};

struct unit_facts {
    bool forced; /* `legacy` is on */
    bool old;    /* by the verdict on age, which may be neither */
    bool modern;
    bool before_volta; /* it names targets, and none from sm_70 on */
    struct gpus named; /* the virtual architectures that the project names */
    struct LIST(struct derivation) derivations;
    int lowest_live; /* the oldest that this toolkit builds */
    bool relocatable;
    bool has_wanted_gpu;    /* so that PTX is not what will run */
    bool tells_ptx_version; /* ptx_version.h is included */
    /* The last of `named` is dead, and the project's code could see, or sees, its __CUDA_ARCH__. */
    bool offers_authors_arch, shows_authors_arch;
    enum retargeting retargeting;
    enum guard_use guard;
    const char *guard_folder;  /* has its headers; NULL without it */
    const char *nvrtc_wrapper; /* the source of it, or NULL */
};

const char *facts_print(const struct unit_facts *facts);
/* All zeros for anything else than the above gave. */
struct unit_facts facts_parse(const char *printed);

/* For people. */
const char *lock_step_lost(const char *unit, const char *why);
const char *retargeting_obstacle(enum retargeting retargeting);

#endif

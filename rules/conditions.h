/* What must be true of a call for a rule, or a whole pack, to bear on it. */
#ifndef NVCC_SAFE_CONDITIONS_H
#define NVCC_SAFE_CONDITIONS_H

#include "rules/inquiry.h"
#include "wrapper/cuda/arch.h"

enum unit_filter { UNIT_CUDA, UNIT_HOST };
enum mode_filter { FILTER_COMPILE, FILTER_LINK };
/* The last is a host compiler's call that names CUDA's folders or libraries. It counts as both. */
enum driver { DRIVER_NVCC, DRIVER_HOST, DRIVER_CUDA_HOST };
enum age { AGE_UNKNOWN, AGE_OLD, AGE_MODERN };

/* A set of one enum's values, one bit each. In a rule, the empty set allows all. */
typedef uint32_t enum_set;
#define SET_OF(value) ((enum_set)1 << (value))

struct version_bound {
    struct release release;   /* only as many parts as it has are compared */
    bool below, equal, above; /* which versions pass */
};

struct version_bounds LIST(struct version_bound);

struct library_version {
    const char *header;
    struct words macros; /* one for each part, or one for all */
    struct version_bounds bounds;
};

struct conditions {
    struct version_bounds toolkit;
    enum_set hosts;             /* enum host_family */
    enum_set modes;             /* enum mode_filter */
    enum_set units;             /* enum unit_filter */
    enum_set drivers;           /* enum driver */
    enum_set ages;              /* enum age, and then a bit each for `c++03` and `c++17` */
    struct patterns companions; /* each must match some argument or host flag */
    struct patterns vetoes;     /* lines of output, indented too, with which a rule does not fire */
    struct words present;       /* paths, and <headers> */
    struct words absent;
    struct LIST(struct library_version) libraries;
};

struct circumstances {
    struct version toolkit;
    enum host_family host;
    enum driver driver;
    bool compiles;
    bool links;
    bool cuda;      /* it compiles CUDA source or the stub of a device link */
    bool probe;     /* a build system asks whether this compiles */
    bool under_run; /* every compiler of the build gets our repairs */
    enum age age;
    bool needs_cxx11;
    bool follows_library;    /* see struct age_verdict */
    struct inquiry *inquiry; /* if NULL, no condition on arguments or files holds */
};

struct circumstances circumstances_of(const struct unit *unit, struct version toolkit);

#define CONDITION_KEYS "toolkit host mode unit driver age with exists absent version never"

/* For an entry with one of those keys. Returns the cause of a mistake, or NULL. */
const char *conditions_read(struct conditions *conditions, const struct ini_entry *entry);

/* All but the age, which a failed attempt may yet change. `pack` is what ${pack} stands for. */
bool conditions_hold(const struct conditions *conditions, const char *pack,
                     const struct circumstances *circumstances);
bool conditions_allow_age(const struct conditions *conditions,
                          const struct circumstances *circumstances);

/* The value with its lines joined, and without quotes around the whole. */
const char *entry_value(const struct ini_entry *entry, const char *between_lines);
/* `names` lists the enum's values in order. Returns the cause of a mistake, or NULL. */
const char *enum_set_read(enum_set *set, const char *value, struct words names);

#endif

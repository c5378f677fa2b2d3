/* Settings. Later wins: defaults, the system's file, the user's, the project's, the environment. */
#ifndef NVCC_SAFE_SETTINGS_H
#define NVCC_SAFE_SETTINGS_H

#include "wrapper/cuda/arch.h"

enum setting_key {
    SETTING_NVCC,
    SETTING_CUDA,
    SETTING_TARGETS,
    SETTING_STRICT,
    SETTING_WERROR,
    SETTING_RETRIES,
    SETTING_WORKAROUND,
    SETTING_WAIT,
    SETTING_TIMEOUT,
    SETTING_LEGACY,
    SETTING_GUARD,
    SETTING_PRUNE,
    SETTING_THREADS,
    SETTING_LAUNCHER,
    SETTING_RULES,
    SETTING_SKIP,
    SETTING_DIR,
    SETTING_MAX_SIZE,
    SETTING_QUIET,
    SETTING_DISABLE,
    SETTING_COUNT,
};

/* With nothing set here, no target is ever added. */
struct wanted_setting {
    bool local;
    bool all_major;
    struct gpus listed;
};

/* A toolkit's version, or only its major version. All zeros allows any. */
struct cuda_pin {
    struct version version;
    bool has_minor;
};

/* "12", "12.9" or "12.9.1", whose last part is ignored. */
bool cuda_pin_parse(const char *text, struct cuda_pin *pin);
bool cuda_pin_allows(struct cuda_pin pin, struct version version);
const char *cuda_pin_name(struct cuda_pin pin);

enum legacy_setting { LEGACY_AUTO, LEGACY_ON, LEGACY_OFF };
enum guard_setting { GUARD_AUTO, GUARD_ON, GUARD_OFF };

struct setting_source {
    const char *value;  /* as written */
    const char *origin; /* "default", file:line, or the variable's name */
};

struct settings {
    const char *nvcc; /* NULL to look for it */
    struct cuda_pin cuda;
    struct wanted_setting targets;
    bool strict;
    bool werror;
    int retries;
    bool workaround;
    int wait_seconds;
    int timeout_seconds; /* 0 for none */
    enum legacy_setting legacy;
    enum guard_setting guard;
    bool prune;
    bool threads;
    const char *launcher; /* NULL for none */
    struct words rule_files;
    struct words skip;
    const char *dir; /* NULL for a user with no home */
    uint64_t max_bytes;
    bool quiet;
    bool disable;

    struct setting_source sources[SETTING_COUNT];
    struct words warnings; /* about files that were passed over */
};

const char *setting_name(enum setting_key key);

struct settings settings_defaults(void);
/* Applies one file. Relative paths in it start from its folder. *error is "file:line: cause". */
bool settings_parse(struct settings *settings, const char *path, const struct text *content,
                    const char **error);
bool settings_load(struct settings *settings, const char **error);

#endif

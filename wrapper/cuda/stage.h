/* The programs that nvcc runs, identified by their command lines. */
#ifndef NVCC_SAFE_STAGE_H
#define NVCC_SAFE_STAGE_H

#include "wrapper/cuda/arch.h"

enum stage_kind {
    STAGE_NVCC, /* the whole command, when its stages are not supervised */
    STAGE_PREPROCESS,
    STAGE_CUDAFE,
    STAGE_CICC,
    STAGE_PTXAS,
    STAGE_FATBINARY,
    STAGE_NVLINK,
    STAGE_HOST,
    STAGE_LINK,
    STAGE_ARCHIVE,
    STAGE_KIND_COUNT,
};

struct stage {
    enum stage_kind kind;
    int arch; /* virtual for the preprocessor and cicc, real for ptxas and nvlink, else 0 */
};

/* Its words, with those that nvcc.exe hands to cl.exe and nvlink in a file in that file's place. */
struct words stage_words(const struct words *argv);
struct stage stage_identify(const struct words *command);
const char *stage_name(enum stage_kind kind);
bool stage_from_name(const char *name, enum stage_kind *kind);
/* "ptxas for sm_90" */
const char *stage_describe(struct stage stage);

/* The value of `option value` or `option=value`, or NULL. */
const char *stage_option(const struct words *argv, const char *option);

/* Ways to ask the stage for less optimisation, the mildest first. Each is a word to append. */
struct words stage_gentler_options(struct stage stage, const struct words *argv);

/* The text without the parts of nvcc's and gcc's temporary names that differ from run to run. */
struct text stage_without_temporary_names(const char *bytes, size_t size);

#endif

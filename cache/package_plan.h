/* What conda, mamba or micromamba would download. It is here because SQLite reads our JSON. */
#ifndef NVCC_SAFE_PACKAGE_PLAN_H
#define NVCC_SAFE_PACKAGE_PLAN_H

#include "wrapper/base/words.h"

struct package_plan {
    int64_t packages;  /* all that it would install; 0 if the text is no such plan */
    int64_t downloads; /* those that its cache lacks */
    int64_t download_bytes;
    struct words licences; /* as SPDX names them, each once */
};

/* From the output of `create --dry-run --json`. */
struct package_plan package_plan_read(const char *json);

#endif

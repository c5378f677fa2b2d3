/* GPU architectures, the kinds of code made for them, and which code runs where. */
#ifndef NVCC_SAFE_ARCH_H
#define NVCC_SAFE_ARCH_H

#include "wrapper/base/words.h"

/* A toolkit's, a driver's or PTX's. All zeros means unknown. */
struct version {
    int major;
    int minor;
};

/* "13", "13.0" or "13.0.88". */
bool version_parse(const char *string, struct version *version);
/* Negative, zero or positive, as strcmp. */
int version_compare(struct version a, struct version b);
const char *version_name(struct version version);

/* From Volta on, the threads of a warp are scheduled one by one. */
enum { ARCH_PASCAL = 60, ARCH_VOLTA = 70 };

enum arch_scope {
    ARCH_PLAIN,
    ARCH_FAMILY,   /* sm_100f */
    ARCH_SPECIFIC, /* sm_90a */
};

struct arch {
    int number; /* 86 for compute capability 8.6 */
    enum arch_scope scope;
};

enum code_kind {
    CODE_MACHINE, /* sm_86 */
    CODE_PTX,     /* compute_86 */
    CODE_LTO,     /* lto_86 */
};

struct code {
    enum code_kind kind;
    struct arch arch;
};

struct codes LIST(struct code);

bool arch_equal(struct arch a, struct arch b);
bool code_parse(const char *string, struct code *code);
const char *code_name(struct code code);

/* Architecture numbers, ascending, each once. */
struct gpus LIST(int);

void gpus_add(struct gpus *gpus, int number);
bool gpus_contain(const struct gpus *gpus, int number);
/* "sm_80", "sm_90" */
struct words gpus_names(const struct gpus *gpus);
/* One GPU in any usual spelling: 86, 8.6, sm_86, sm86, compute_86, 8.6+PTX, 86-real, 90a. */
bool gpu_parse(const char *string, int *number);

struct arch_row {
    int number;
    struct version first; /* the toolkits that build it; `last` is zero while they still do */
    struct version last;
    struct version last_driver; /* by its CUDA version; zero while new drivers support it */
    bool tegra;
    int renamed; /* 0 if it never was */
    const char *family;
};

/* The contents of share/cuda.table. */
struct arch_table LIST(struct arch_row);

bool arch_table_parse(struct arch_table *table, const char *content);
/* NULL for a number that never existed, as far as we know. */
const struct arch_row *arch_table_find(const struct arch_table *table, int number);

/* Whether the GPU loads this machine code, or whether this PTX or LTO code compiles for it. */
bool code_fits(const struct arch_table *table, struct code code, int gpu);

#endif

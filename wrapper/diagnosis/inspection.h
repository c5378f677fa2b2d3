/* Describes what will happen to one binary on the wanted GPUs, and how to fix it. */
#ifndef NVCC_SAFE_INSPECTION_H
#define NVCC_SAFE_INSPECTION_H

#include "wrapper/binary/loading.h"
#include "wrapper/cuda/driver_versions.h"

struct inspector {
    const struct arch_table *table;
    struct driver_table drivers;
    struct gpus gpus;
    struct version
        driver;          /* the CUDA version that it supports, or zero if there is none to go by */
    struct gpus present; /* those that this very driver was seen to run */
};

/* Reads the drivers from our installed data. Empty if that cannot be read. */
struct driver_table installed_drivers(void);

/* NULL if no fix is needed. */
const char *inspection_advice(const struct inspector *inspector, int gpu, enum loading loading,
                              struct version needed);

/* Prints it as text, or as one line of JSON. Returns whether it runs on every wanted GPU. */
bool inspection_print(const struct inspector *inspector, const char *path,
                      const struct inventory *inventory, bool json);

#endif

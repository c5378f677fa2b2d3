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
    bool for_other_machine; /* which may have other shared libraries than this one */
};

struct library_problem {
    const char *library;
    const char *cause;
    const char *fix;
    bool is_certain;    /* it surely keeps the file from running */
    bool concerns_cuda; /* the library is the toolkit's, or has device code */
};

struct library_problems LIST(struct library_problem);

/* Empty if the file cannot be read. Only headers are. */
struct inventory inventory_of(const char *path);
struct forecast inspection_forecast(const struct inspector *inspector,
                                    const struct inventory *inventory, int gpu);

/* Reads the drivers from our installed data. Empty if that cannot be read. */
struct driver_table installed_drivers(void);

/* NULL if no fix is needed. */
const char *inspection_advice(const struct inspector *inspector, int gpu, enum loading loading,
                              struct version needed);

/* Prints it as text, or as one line of JSON. Returns whether it runs on every wanted GPU. */
bool inspection_print(const struct inspector *inspector, const char *path,
                      const struct inventory *inventory, const struct library_problems *problems,
                      bool json);

#endif

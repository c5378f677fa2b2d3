/*
 * What the driver does with a binary's device code on a given GPU. Pure. tests/gpu/diagnose.sh
 * compares the outcomes and error numbers with real launches.
 */
#ifndef NVCC_SAFE_LOADING_H
#define NVCC_SAFE_LOADING_H

#include "wrapper/binary/binary.h"

/* The fat binaries of one file, in its order. */
struct inventory LIST(struct fat_binary);

/* From the best to the worst. */
enum loading {
    LOADS_NATIVELY,
    LOADS_BY_JIT,
    FAILS_LEFT_OUT_OF_LINK,
    FAILS_PTX_TOO_NEW,
    FAILS_NO_IMAGE,
    FAILS_NO_IMAGE_OLD_RUNTIME, /* the same, as CUDA 8 and before report it */
    FAILS_GPU_TOO_NEW,          /* for the driver, whatever the code */
    FAILS_GPU_RETIRED,          /* the driver no longer supports it */
    FAILS_DRIVER_TOO_OLD,
    LOADING_COUNT,
};

struct machine {
    int gpu;
    struct version driver; /* the CUDA version that it supports; zero to assume that it will do */
    bool is_real;          /* this driver was seen to run this GPU */
};

struct unit_indexes LIST(size_t);

struct forecast {
    enum loading loading;                     /* of the worst unit */
    struct unit_indexes units[LOADING_COUNT]; /* which fare how */
    size_t judged;                            /* units that hold a kernel or a variable */
    struct unit_indexes set_aside;            /* for other GPUs, in a library that chooses by GPU */
    struct version needed; /* the CUDA version that a driver must support to run all it could */
};

struct forecast loading_forecast(const struct inventory *inventory, const struct arch_table *table,
                                 struct machine machine);

static inline bool loading_fails(enum loading loading)
{
    return loading > LOADS_BY_JIT;
}

/* What cudaGetLastError() returns after a launch. */
struct runtime_error {
    int number;
    const char *name;
    const char *message;
};

/* For a loading that fails. */
struct runtime_error loading_error(enum loading loading);

#endif

/* The files that a `run` has built, and what is remembered of earlier runs in its folder. */
#ifndef NVCC_SAFE_BUILD_RESULTS_H
#define NVCC_SAFE_BUILD_RESULTS_H

#include "cache/cache.h"
#include "wrapper/cuda/arch.h"

/* Names the file to which each call adds its outputs. */
#define RESULTS_VARIABLE "NVCC_SAFE_RESULTS"

struct build_results {
    struct words objects;
    struct words products; /* what is loaded: programs, shared libraries, PTX files and cubins */
};

enum result_kind { RESULT_OBJECT, RESULT_PRODUCT };

/* A call's side. It does nothing outside `run`. */
void results_note(enum result_kind kind, const char *path);
/* Those that still exist, each once. */
struct build_results results_read(const char *path);

struct folder_history {
    const char *chosen_nvcc; /* NULL if the default toolkit was used */
    struct version version;
    struct build_results results; /* those that still exist; without any, all is zero */
};

/* The folder that the command names with -B, --build or -C, or else the working folder. */
const char *build_folder_of(const struct words *command);
struct folder_history history_recall(struct cache *cache, const char *folder);
void history_keep(struct cache *cache, const char *folder, const struct folder_history *history);

#endif

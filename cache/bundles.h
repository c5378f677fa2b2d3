/* Stores reproducer bundles. The caller decides what goes in one. */
#ifndef NVCC_SAFE_BUNDLES_H
#define NVCC_SAFE_BUNDLES_H

#include "wrapper/base/file.h"

struct bundle_file {
    const char *name; /* may have one folder in front */
    struct text content;
    enum file_use use;
};

struct bundle_files LIST(struct bundle_file);

/* The folder that a bundle of this name has, or would have. */
const char *bundle_path(const char *cache_folder, const char *name);

/* Stores the bundle, whole or not at all. The oldest bundles go if all pass `size_limit` bytes. */
bool bundle_store(const char *path, const struct bundle_files *files, uint64_t size_limit);

/* Notes that the crash was seen once more. False if there is no such bundle. */
bool bundle_count_sighting(const char *path);
size_t bundle_sightings(const char *path);

#endif

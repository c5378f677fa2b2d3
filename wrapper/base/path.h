/* File names as text. Nothing here looks at the disk. */
#ifndef NVCC_SAFE_PATH_H
#define NVCC_SAFE_PATH_H

#include "wrapper/base/text.h"

/* The last component. */
const char *path_name(const char *path);
/* All before it: "." for a bare name. The root is its own parent. */
const char *path_parent(const char *path);
/* From the last dot of the name on, or "". */
const char *path_extension(const char *path);
/* The name without its extension. */
const char *path_stem(const char *path);
/*
 * The name without the platform's suffix for programs; in lower case if the platform ignores case.
 */
const char *path_program(const char *path);
bool path_has_folder(const char *path);
bool path_is_absolute(const char *path);
/* With a forward slash for each of the platform's separators. */
const char *path_with_slashes(const char *path);
/* An absolute `path` is returned as it is. */
const char *path_join(const char *folder, const char *path);

#endif

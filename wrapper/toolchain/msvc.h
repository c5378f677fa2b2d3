/* The installed copies of Visual Studio, and which of their compilers a toolkit takes. */
#ifndef NVCC_SAFE_MSVC_H
#define NVCC_SAFE_MSVC_H

#include "wrapper/cuda/toolkit.h"

#define INSTALL_MSVC_ADVICE                                                                        \
    "install Visual Studio or its Build Tools, with \"Desktop development with C++\""

/*
 * A cl.exe for -ccbin, or NULL. It is the newest of the default compilers that the toolkit takes,
 * and else the oldest: nvcc sets up only the default one's headers.
 */
const char *msvc_for(const struct toolkit *toolkit);
/* The newest installed compiler that the toolkit takes, as in "14.39", or NULL. */
const char *msvc_version_within(const struct toolkit *toolkit);
/*
 * What to do about CMake's "No CUDA toolset found", if no Visual Studio has the toolkit's files for
 * MSBuild. NULL if one has, or if there is no Visual Studio.
 */
const char *msvc_missing_integration_fix(const struct toolkit *toolkit);

#endif

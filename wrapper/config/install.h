/* Where our own files are. All is found relative to the program, so an install can be moved. */
#ifndef NVCC_SAFE_INSTALL_H
#define NVCC_SAFE_INSTALL_H

#define NVCC_SAFE_VERSION "0.2.0"

/* The commit that the program was built from, or "unknown". */
const char *install_commit(void);

/* Shadow toolkits lie in this folder of the user's data. */
#define SHADOW_FOLDER "/nvcc-safe/toolkits/"

/* share/nvcc-safe/NAME */
const char *install_data(const char *name);
/* lib/nvcc-safe/NAME, or else libexec/nvcc-safe/NAME */
const char *install_helper(const char *name);
/* A library there, by a name that LD_PRELOAD can hold. NULL if it is missing. */
const char *install_preload(const char *name);

#endif

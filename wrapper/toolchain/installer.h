/*
 * Installs and removes the user's own toolkits, with a package manager of conda's family. Its
 * environments cannot be moved, so each is made in its final folder, and counts once it is marked.
 */
#ifndef NVCC_SAFE_INSTALLER_H
#define NVCC_SAFE_INSTALLER_H

#include "wrapper/config/context.h"

struct install_order {
    struct version version;
    bool minimal;   /* no cuBLAS, cuFFT and other libraries */
    bool confirmed; /* so nothing is asked */
};

/* Both say what they do, and why they fail. */
bool installer_install(const struct install_order *order, struct context *context);
bool installer_remove(struct version version);

#endif

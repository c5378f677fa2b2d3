/* Keeps the folder of our install out of a unit's debugging information. */
#ifndef NVCC_SAFE_INSTALL_PATHS_H
#define NVCC_SAFE_INSTALL_PATHS_H

#include "wrapper/edit/edit.h"

#define RULE_INSTALL_PATHS "install-paths"
/* What stands for PREFIX/share/nvcc-safe there. */
#define NEUTRAL_DATA_FOLDER "/nvcc-safe"

void repair_install_paths(struct edit_subject *subject, struct results *results);

#endif

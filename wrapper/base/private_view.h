/* Shows this process and its children one folder in place of another. One implementation per
 * platform. */
#ifndef NVCC_SAFE_PRIVATE_VIEW_H
#define NVCC_SAFE_PRIVATE_VIEW_H

#include <stdbool.h>

/* Needs no root. Returns false, with the view unchanged, where the system does not allow it. */
bool private_view_replace(const char *folder, const char *with);

#endif

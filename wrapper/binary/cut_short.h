/* ptxas, nvlink and fatbinary report success even when they could not write all of their output. */
#ifndef NVCC_SAFE_CUT_SHORT_H
#define NVCC_SAFE_CUT_SHORT_H

#include "wrapper/base/text.h"

/* Whether it begins as a cubin or a fat binary does, and ends before its header says. */
bool binary_is_cut_short(const struct text *file);

#endif

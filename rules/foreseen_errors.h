/* Rules match what nvcc prints, so an error that was foreseen reaches them in nvcc's words. */
#ifndef NVCC_SAFE_FORESEEN_ERRORS_H
#define NVCC_SAFE_FORESEEN_ERRORS_H

#include "wrapper/edit/signs.h"

/* The mentions come first, as echoed lines. Then each error has its own line echoed under it. */
struct text foreseen_errors_print(const struct sure_errors *errors);

#endif

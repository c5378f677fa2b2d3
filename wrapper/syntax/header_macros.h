/* The macros with which a source file configures its headers: _GNU_SOURCE, NDEBUG and the like. */
#ifndef NVCC_SAFE_HEADER_MACROS_H
#define NVCC_SAFE_HEADER_MACROS_H

#include "wrapper/base/words.h"

enum language { LANGUAGE_C, LANGUAGE_CXX, LANGUAGE_CUDA };

/* NAME=value for each that the file is sure to define in time for the headers that heed it. */
struct words header_macros_of(const struct text *written, enum language language);

#endif

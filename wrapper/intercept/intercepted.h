/* A compiler's start, as the library that `nvcc-safe run` preloads hands it to us. */
#ifndef NVCC_SAFE_INTERCEPTED_H
#define NVCC_SAFE_INTERCEPTED_H

#include "wrapper/base/words.h"

/* `words` are the program that the build named, and then the argv that it gave: two or more. */
_Noreturn void intercepted(const struct words *words);

#endif

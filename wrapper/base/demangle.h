/* Turns mangled names into those that people read. */
#ifndef NVCC_SAFE_DEMANGLE_H
#define NVCC_SAFE_DEMANGLE_H

#include "wrapper/base/words.h"

/* As many names, as C++ writes them or else as they were. */
struct words names_demangle(const struct words *names);
/* The same, without parameter types or long template arguments. */
struct words names_for_messages(const struct words *names);

#endif

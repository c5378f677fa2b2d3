/*
 * The cause and the fix of a failure that no repair solved. Its rules are read only after a
 * failure, so they cost a successful call nothing.
 */
#ifndef NVCC_SAFE_ADVICE_H
#define NVCC_SAFE_ADVICE_H

#include "wrapper/call/call.h"

/* Puts "file:line: " in front of the text, if the firing names a source line. It may be NULL. */
const char *advice_at(const struct firing *firing, const char *text);

/* For the output of the last attempt, which failed. Each has its cause as its detail. */
struct changes advice_for(struct call *call, const struct plan *plan, const struct output *output);
/* For the errors of CMake's configure step, each on one line. */
struct changes advice_for_cmake(struct call *call, const struct output *errors);

void advice_print(const struct changes *advice);

#endif

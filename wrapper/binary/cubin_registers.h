/* How many registers each thread of a cubin's functions takes. */
#ifndef NVCC_SAFE_CUBIN_REGISTERS_H
#define NVCC_SAFE_CUBIN_REGISTERS_H

#include "wrapper/base/words.h"

struct register_count {
    const char *function; /* mangled */
    unsigned registers;
};
struct register_counts LIST(struct register_count);

/* Those that take more than `floor`. Empty if the cubin does not say. */
struct register_counts cubin_registers_above(const struct text *cubin, unsigned floor);
/* Takes away the limits that these kernels declare to nvlink. Their code stays as it is. */
void cubin_lift_register_limits(struct text *cubin, const struct words *kernels);

#endif

/* Clears away what an nvcc that was cut off leaves behind. */
#ifndef NVCC_SAFE_LEFTOVERS_H
#define NVCC_SAFE_LEFTOVERS_H

#include <stdint.h>

/* nvcc names its temporary files after its pid. */
void leftovers_remove_temporary(int64_t nvcc_pid);

#endif

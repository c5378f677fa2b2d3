/* Removes the temporary files of an nvcc that was killed. */
#ifndef NVCC_SAFE_LEFTOVERS_H
#define NVCC_SAFE_LEFTOVERS_H

#include <stdint.h>

/* nvcc names its temporary files after its pid. */
void leftovers_remove_temporary(int64_t nvcc_pid);

#endif

/* Loads all kernels when the program starts, as CUDA did before 12.2. A value that the user has set
 * wins. */
#if !defined(__CUDA_ARCH__) && !defined(NVCC_SAFE_EAGER_LOADING_H)
#define NVCC_SAFE_EAGER_LOADING_H
#pragma GCC system_header
#include <stdlib.h>

__attribute__((constructor(101))) static void nvcc_safe_load_eagerly(void)
{
    (void)setenv("CUDA_MODULE_LOADING", "EAGER", 0);
}
#endif

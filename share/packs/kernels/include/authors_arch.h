/*
 * Gives the code that follows the __CUDA_ARCH__ of the project's own target. The toolkit's headers
 * need the true value, so those that the project uses are included before this one.
 */
#ifdef __CUDA_ARCH__
#ifdef __GNUC__
#pragma GCC system_header
#endif
#undef __CUDA_ARCH__
#define __CUDA_ARCH__ NVCC_SAFE_AUTHORS_ARCH
#endif

/* For clangd only: `export --compile-commands` has it read before the headers of the repairs. */
#if defined(luidDeviceNodeMask) || defined(hostPointer)
#include <driver_types.h>
#undef luidDeviceNodeMask
#undef hostPointer
#endif

/* As templates, they give way to a project's own overloads. */
#ifdef __shfl
#undef __shfl
#undef __shfl_up
#undef __shfl_down
#undef __shfl_xor
template <class T> __device__ T __shfl(T value, int lane, int width = 32);
template <class T> __device__ T __shfl_up(T value, unsigned delta, int width = 32);
template <class T> __device__ T __shfl_down(T value, unsigned delta, int width = 32);
template <class T> __device__ T __shfl_xor(T value, int mask, int width = 32);
#endif

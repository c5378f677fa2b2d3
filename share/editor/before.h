/* For clangd only: `export --compile-commands` has it read before the toolkit's headers.
 *
 * Some repairs edit the preprocessed unit, which an editor never sees. So here the removed members
 * go back into their structs, by way of a member that is still there. after.h ends these macros. */
#if defined(NVCC_SAFE_DID_device_properties) || defined(NVCC_SAFE_DID_inherited_properties)
#define luidDeviceNodeMask                                                                         \
    luidDeviceNodeMask;                                                                            \
    int clockRate, memoryClockRate, computeMode, deviceOverlap, kernelExecTimeoutEnabled,          \
        maxTexture1DLinear, singleToDoublePrecisionPerfRatio, cooperativeMultiDeviceLaunch
#endif

#ifdef NVCC_SAFE_DID_pointer_attributes
#define hostPointer                                                                                \
    hostPointer;                                                                                   \
    enum cudaMemoryType memoryType;                                                                \
    int isManaged
#endif

/* clang defines the old shuffles for more types than nvcc, which clashes with a project's own. */
#ifdef __CUDA__
#define __shfl nvcc_safe_clang_shfl
#define __shfl_up nvcc_safe_clang_shfl_up
#define __shfl_down nvcc_safe_clang_shfl_down
#define __shfl_xor nvcc_safe_clang_shfl_xor
#endif

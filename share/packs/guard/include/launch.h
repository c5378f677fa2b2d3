/*
 * The part of the guard that watches launches. It is pasted into the stub that nvcc generates,
 * after report.h. A twin is a copy of a kernel with fewer registers.
 */
#ifdef _MSC_VER
#define NVCC_SAFE_LOAD(variable) (variable)
#define NVCC_SAFE_STORE(variable, value) ((variable) = (value))
#define NVCC_SAFE_RARE __declspec(noinline)
#else
#define NVCC_SAFE_LOAD(variable) __atomic_load_n(&(variable), __ATOMIC_RELAXED)
#define NVCC_SAFE_STORE(variable, value) __atomic_store_n(&(variable), value, __ATOMIC_RELAXED)
#define NVCC_SAFE_RARE __attribute__((noinline, unused))
#endif

struct nvcc_safe_kernel {
    const char *name;
    /* The runtime knows each twin by the address of one of these. The fastest comes first. */
    const char *twins;
    int twin_count;
    /* By GPU: the largest block that the kernel itself can have, or 0 if that is not known yet. */
    volatile int largest_block[16];
};

static inline void nvcc_safe_register_twin(void **module, const char *twin, const char *name)
{
    __cudaRegisterFunction(module, twin, const_cast<char *>(name), name, -1, 0, 0, 0, 0, 0);
}

static inline int nvcc_safe_largest_block(nvcc_safe_kernel &kernel, const void *function)
{
    const int most_gpus = sizeof kernel.largest_block / sizeof *kernel.largest_block;
    int gpu = 0;
    int largest = 0;
    if (::cudaGetDevice(&gpu) == cudaSuccess && gpu < most_gpus)
        largest = NVCC_SAFE_LOAD(kernel.largest_block[gpu]);
    ::cudaFuncAttributes attributes;
    if (largest || ::cudaFuncGetAttributes(&attributes, function) != cudaSuccess)
        return largest;
    if (gpu < most_gpus)
        NVCC_SAFE_STORE(kernel.largest_block[gpu], attributes.maxThreadsPerBlock);
    return attributes.maxThreadsPerBlock;
}

/*
 * The twin to launch, or null. Asking first, and not after a failed launch, keeps an earlier error
 * for the program to find. If a question fails, so does the launch, whose error then replaces it.
 */
static inline const void *nvcc_safe_twin_for(nvcc_safe_kernel &kernel, const void *function,
                                             const ::dim3 &block, size_t shared)
{
    const int threads = int(block.x * block.y * block.z);
    /* No thread has more than 255 registers, with which a block of 256 fits. */
    if (!kernel.twin_count || threads <= 256 || threads > 1024 ||
        threads <= nvcc_safe_largest_block(kernel, function))
        return 0;
    ::cudaFuncAttributes own, twins;
    if (::cudaFuncGetAttributes(&own, function) != cudaSuccess)
        return 0;
    for (int i = 0; i < kernel.twin_count; i++) {
        const void *twin = kernel.twins + i;
        /* The code for this GPU may lack a twin that another GPU's has. */
        if (::cudaFuncGetAttributes(&twins, twin) != cudaSuccess) {
            (void)::cudaGetLastError();
            continue;
        }
        if (threads > twins.maxThreadsPerBlock)
            continue;
        /* The program may have allowed the kernel more shared memory than the default. */
        if (shared && own.maxDynamicSharedSizeBytes != twins.maxDynamicSharedSizeBytes)
            (void)::cudaFuncSetAttribute(twin, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                         own.maxDynamicSharedSizeBytes);
        return twin;
    }
    return 0;
}

/* The sizes tell more than the status does, which is the same for most of these. */
static inline const char *nvcc_safe_launch_cause(::cudaError_t status, const ::dim3 &grid,
                                                 const ::dim3 &block, size_t shared)
{
    const bool too_long = block.x > 1024 || block.y > 1024 || block.z > 64;
    const unsigned threads = too_long ? ~0U : block.x * block.y * block.z;
    if (status == cudaErrorLaunchOutOfResources)
        return "The kernel has too many registers for this block: give it __launch_bounds__, or "
               "build with -maxrregcount=64";
    if (status != cudaErrorInvalidValue && status != cudaErrorInvalidConfiguration)
        return 0;
    if (!threads)
        return "The block has no threads: the code that sizes it may not know this GPU";
    if (threads > 1024)
        return "A block has at most 1024 threads, and 64 in z: the code that sizes it may not know "
               "this GPU";
    if (!grid.x || !grid.y || !grid.z)
        return "The grid has no blocks, so nothing ran";
    if (grid.x > 2147483647U || grid.y > 65535 || grid.z > 65535)
        return "A grid has at most 2147483647 blocks in x, and 65535 in y and z";
    if (shared)
        return "A block gets at most 48 KB of shared memory, unless cudaFuncSetAttribute allows "
               "more";
    return "The block may be larger than the kernel's __launch_bounds__ allow";
}

NVCC_SAFE_RARE static void nvcc_safe_report_launch(const char *name, ::cudaError_t status,
                                                   ::dim3 grid, ::dim3 block, size_t shared)
{
    char sizes[128] = "";
    nvcc_safe_add_number(sizes, "<<<(", grid.x);
    nvcc_safe_add_number(sizes, ",", grid.y);
    nvcc_safe_add_number(sizes, ",", grid.z);
    nvcc_safe_add_number(sizes, "), (", block.x);
    nvcc_safe_add_number(sizes, ",", block.y);
    nvcc_safe_add_number(sizes, ",", block.z);
    nvcc_safe_add_number(sizes, "), ", shared);
    nvcc_safe_add(sizes, ">>>", 3);
    nvcc_safe_report(name, sizes, status, ::cudaGetErrorString(status),
                     nvcc_safe_launch_cause(status, grid, block, shared));
}

static inline ::cudaError_t nvcc_safe_launch_twin(const void *twin, ::dim3 grid, ::dim3 block,
                                                  void **arguments, size_t shared,
                                                  ::cudaStream_t stream)
{
    return ::cudaLaunchKernel(twin, grid, block, arguments, shared, stream);
}

static inline ::cudaError_t nvcc_safe_launched(::cudaError_t status, const char *name,
                                               const ::dim3 &grid, const ::dim3 &block,
                                               size_t shared)
{
    if (status == cudaSuccess)
        NVCC_SAFE_STORE(nvcc_safe_last_kernel, name);
    else
        nvcc_safe_report_launch(name, status, grid, block, shared);
    return status;
}

/* The edit puts this before each use of nvcc's macro __cudaLaunch. */
#define NVCC_SAFE_KERNEL(name, twins, twin_count, ...)                                             \
    static nvcc_safe_kernel nvcc_safe_this = {name, twins, twin_count, {0}};                       \
    const void *const nvcc_safe_function = __VA_ARGS__;                                            \
    const void *nvcc_safe_twin;

#define NVCC_SAFE_LAUNCH(launch, handle, grid, block, arguments, shared, stream)                   \
    nvcc_safe_launched(                                                                            \
        (nvcc_safe_twin =                                                                          \
             nvcc_safe_twin_for(nvcc_safe_this, nvcc_safe_function, block, shared)) != 0           \
            ? nvcc_safe_launch_twin(nvcc_safe_twin, grid, block, arguments, shared, stream)        \
            : launch(handle, grid, block, arguments, shared, stream),                              \
        nvcc_safe_this.name, grid, block, shared)

/*
 * __cudaLaunch calls the first up to CUDA 12, and the second since CUDA 13. MSVC's traditional
 * preprocessor would pass __VA_ARGS__ on as one argument.
 */
#define cudaLaunchKernel(handle, grid, block, arguments, shared, stream)                           \
    NVCC_SAFE_LAUNCH((cudaLaunchKernel), handle, grid, block, arguments, shared, stream)
#define __cudaLaunchKernel_helper(handle, grid, block, arguments, shared, stream)                  \
    NVCC_SAFE_LAUNCH((__cudaLaunchKernel_helper), handle, grid, block, arguments, shared, stream)

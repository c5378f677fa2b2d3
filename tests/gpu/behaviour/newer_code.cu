// The host chooses a kernel by the GPU, and that kernel has a body only from sm_80 on.
#include "check.h"

__global__ void count_by_warp(unsigned *count)
{
#if __CUDA_ARCH__ >= 800
    const unsigned lanes = __reduce_add_sync(~0u, 1u);
    if (threadIdx.x == 0)
        *count = lanes;
#endif
}

int main()
{
    unsigned *count = zeroed<unsigned>(1);
    count_by_warp<<<1, 32>>>(count);
    return verdict(32 - fetch(count));
}

// One warp's sum of 64 numbers in many spellings, none of them volatile. Each must be repaired.
#include "check.h"

#define KERNEL(name)                                                                               \
    __device__ __forceinline__ void steps_##name(int *a, int t);                                   \
    __global__ void name(int *wrong)                                                               \
    {                                                                                              \
        __shared__ int a[96];                                                                      \
        a[threadIdx.x] = threadIdx.x;                                                              \
        a[64 + threadIdx.x % 32] = 0;                                                              \
        __syncthreads();                                                                           \
        if (threadIdx.x < 32)                                                                      \
            steps_##name(a, threadIdx.x);                                                          \
        __syncthreads();                                                                           \
        if (threadIdx.x == 0 && a[0] != 2016)                                                      \
            atomicAdd(wrong, 1);                                                                   \
    }                                                                                              \
    __device__ __forceinline__ void steps_##name(int *a, int t)
#define EACH(step) step(32) step(16) step(8) step(4) step(2) step(1)

KERNEL(by_macro)
{
#define AT(i) a[(i)]
#define STEP(n) AT(t) += AT(t + n);
    EACH(STEP)
}

KERNEL(by_pointer)
{
    int *p = a + t;
#define POINT(n) *p += *(p + n);
    EACH(POINT)
}

KERNEL(reversed)
{
#define TURN(n) a[t] = a[n + t] + a[t];
    EACH(TURN)
}

KERNEL(guarded)
{
#define GUARD(n)                                                                                   \
    if (t < n)                                                                                     \
        a[t] += a[t + n];
    EACH(GUARD)
}

KERNEL(in_a_register)
{
    int sum = a[t];
#define KEEP(n) a[t] = sum = sum + a[t + n];
    EACH(KEEP)
}

KERNEL(by_temporaries)
{
#pragma unroll
    for (int gap = 32; gap; gap /= 2) {
        const int other = a[t + gap];
        a[t] += other;
    }
}

__device__ inline void merge(int &into, const int &other)
{
    into += other;
}

KERNEL(by_helper)
{
    for (int gap = 32; gap; gap >>= 1)
        merge(a[t], a[t + gap]);
}

template <int GAP> __device__ __forceinline__ void fold(int *a, int t)
{
    a[t] += a[t + GAP];
    if (GAP > 1)
        fold<(GAP + 1) / 2 - (GAP == 1)>(a, t);
}
template <> __device__ __forceinline__ void fold<0>(int *, int)
{
}

KERNEL(by_template)
{
    fold<32>(a, t);
}

KERNEL(by_block_size)
{
    int gap = blockDim.x / 2;
    do {
        a[t] += a[t + gap];
    } while (gap /= 2);
}

KERNEL(butterfly)
{
    a[t] += a[t + 32];
#define CROSS(n) a[t] += a[t ^ n];
    CROSS(16) CROSS(8) CROSS(4) CROSS(2) CROSS(1)
}

__device__ __noinline__ void apart(int *a, int t)
{
    EACH(STEP)
}

KERNEL(not_inlined)
{
    apart(a, t);
}

int main()
{
    int *wrong = zeroed<int>(1);
    void (*const kernels[])(int *) = {by_macro,  by_pointer,  reversed,      guarded,   in_a_register, by_temporaries,
                                      by_helper, by_template, by_block_size, butterfly, not_inlined};
    for (auto kernel : kernels)
        kernel<<<100, 64>>>(wrong);
    return verdict(fetch(wrong));
}

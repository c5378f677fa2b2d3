// Kernels with too many registers for their blocks. `launch_all` returns how many results are wrong.
#include <cstdio>

__device__ int finished;
__constant__ int step;

#ifdef CALLEE
extern __device__ int CALLEE(int);
#else
#define CALLEE(value) (value)
#endif

template <int HELD> __device__ __forceinline__ void stir(int *cells, int turns)
{
    extern __shared__ int scratch[];
    int held[HELD];
#pragma unroll
    for (int i = 0; i < HELD; i++)
        held[i] = cells[i * blockDim.x + threadIdx.x];
    while (turns--)
#pragma unroll
        for (int i = 0; i < HELD; i++)
            held[i] = held[i] * held[(i + 13) % HELD] + i;
#pragma unroll
    for (int i = 0; i < HELD; i++)
        cells[i * blockDim.x + threadIdx.x] = held[i];
    scratch[threadIdx.x] = CALLEE(step);
    __syncthreads();
    atomicAdd(&finished, scratch[blockDim.x - 1 - threadIdx.x]);
}

template <int HELD> __global__ void generic(int *cells, int turns)
{
    stir<HELD>(cells, turns);
}

static __global__ void local(int *cells, int turns)
{
    stir<80>(cells, turns);
}

extern "C" __global__ void plain(int *cells, int turns)
{
    stir<80>(cells, turns);
}

static int wrong_unless(int threads)
{
    int count = -1;
    const int none = 0;
    cudaMemcpyFromSymbol(&count, finished, sizeof count);
    cudaMemcpyToSymbol(finished, &none, sizeof none);
    return count != threads;
}

extern "C" int launch_all()
{
    const int one = 1, much = 60000;
    int *cells = 0, wrong = 0;
    cudaMalloc(&cells, 150 * 1024 * sizeof(int));
    cudaMemcpyToSymbol(step, &one, sizeof one);
    for (int threads = 128; threads <= 1024; threads *= 2) {
        generic<150><<<1, threads, 4096>>>(cells, 2);
        wrong += wrong_unless(threads);
    }
    local<<<1, dim3(1024), 4096>>>(cells, 2);
    wrong += wrong_unless(1024);
    cudaFuncSetAttribute(plain, cudaFuncAttributeMaxDynamicSharedMemorySize, much);
    plain<<<1, 1024, much>>>(cells, 2);
    wrong += wrong_unless(1024) + (cudaGetLastError() != cudaSuccess);

    // An earlier error is still there after a twin has run.
    void *memory = 0;
    wrong += cudaMalloc(&memory, size_t(1) << 50) != cudaErrorMemoryAllocation;
    local<<<1, 1024, 4096>>>(cells, 2);
    wrong += (cudaGetLastError() != cudaErrorMemoryAllocation) + wrong_unless(1024);
    std::printf("%d wrong\n", wrong);
    return wrong;
}

#ifndef LIBRARY
int main()
{
    return launch_all() != 0;
}
#endif

// The lengths of Collatz sequences, computed by persistent blocks that fetch batches from a global
// counter until the work runs out.
#include "harness.h"

static __device__ unsigned int nextBatch;

static __host__ __device__ int collatzSteps(unsigned long long x)
{
    int steps = 0;
    for (; x != 1; steps++)
        x = (x & 1) ? 3 * x + 1 : x / 2;
    return steps;
}

static __global__ void persistentKernel(int *steps, unsigned int n)
{
    __shared__ unsigned int batchStart;
    for (;;) {
        if (threadIdx.x == 0)
            batchStart = atomicAdd(&nextBatch, blockDim.x);
        __syncthreads();
        unsigned int start = batchStart;
        __syncthreads();
        if (start >= n)
            return;
        unsigned int i = start + threadIdx.x;
        if (i < n)
            steps[i] = collatzSteps(i + 1);
    }
}

BENCHMARK(result)
{
    const unsigned n = 4000000, checked = 500000;
    int minGrid = 1, blockSize = 32;
    cudaOccupancyMaxPotentialBlockSize(&minGrid, &blockSize, persistentKernel, 0, 0);
    DeviceVector<int> steps(n);
    float ms = best_ms(
        [&] {
            const unsigned zero = 0;
            cudaMemcpyToSymbol(nextBatch, &zero, sizeof zero);
            steps.fill_bytes(0);
        },
        [&] { persistentKernel<<<minGrid, blockSize>>>(steps, n); });
    auto got = steps.tail(checked);
    bool right = true;
    for (unsigned i = 0; i < checked; i += 127)
        right &= got[i] == collatzSteps(n - checked + i + 1);
    report(result, ms, right);
}

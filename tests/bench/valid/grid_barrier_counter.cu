// Runs many steps of a cellular automaton on a ring in one launch, with a homemade grid barrier on
// a counter. There is one small block per multiprocessor, so all blocks are resident.
#include "harness.h"

static __device__ volatile unsigned g_arrived;

static __device__ void gpu_sync(unsigned goal)
{
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) {
        atomicAdd((unsigned *)&g_arrived, 1);
        while (g_arrived < goal) {
        }
        __threadfence();
    }
    __syncthreads();
}

static __global__ void evolve(volatile unsigned *a, volatile unsigned *b, int n, int steps)
{
    for (int s = 1; s <= steps; s++) {
        for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
            b[i] = a[i] * 5 + (a[(i + 1000) & (n - 1)] >> 3);
        gpu_sync(s * gridDim.x);
        volatile unsigned *t = a;
        a = b;
        b = t;
    }
}

BENCHMARK(result)
{
    const int n = 16384, steps = 300;
    int blocks = 1;
    cudaDeviceGetAttribute(&blocks, cudaDevAttrMultiProcessorCount, 0);
    std::vector<unsigned> want = random_ints<unsigned>(n, ~0u, 1), next(n);
    DeviceVector<unsigned> initial(want), a(n), b(n);
    float ms = best_ms(
        [&] {
            const unsigned zero = 0;
            cudaMemcpyToSymbol(g_arrived, &zero, sizeof zero);
            a.copy_from(initial);
        },
        [&] { evolve<<<blocks, 128>>>(a, b, n, steps); });
    for (int s = 0; s < steps; s++) {
        for (int i = 0; i < n; i++)
            next[i] = want[i] * 5 + (want[(i + 1000) & (n - 1)] >> 3);
        want.swap(next);
    }
    report(result, ms, a.to_host() == want);
}

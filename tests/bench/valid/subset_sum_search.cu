// Searches for a subset of weights with a given sum. One thread of each block reads a __device__
// stop flag between batches and tells the others through shared memory.
#include "harness.h"

static const int ITEMS = 28;
static __device__ int g_solved;
static __device__ unsigned g_subset;

static __global__ void try_subsets(const unsigned long long *weights, unsigned long long goal)
{
    __shared__ unsigned long long w[ITEMS];
    __shared__ int quit;
    if (threadIdx.x < ITEMS)
        w[threadIdx.x] = weights[threadIdx.x];
    for (unsigned base = blockIdx.x * 2048; base < (1u << ITEMS); base += gridDim.x * 2048) {
        if (threadIdx.x == 0)
            quit = atomicAdd(&g_solved, 0);
        __syncthreads();
        if (quit)
            break;
        for (unsigned mask = base + threadIdx.x; mask < base + 2048; mask += blockDim.x) {
            unsigned long long sum = 0;
            for (int i = 0; i < ITEMS; i++)
                if (mask >> i & 1)
                    sum += w[i];
            if (sum == goal && atomicExch(&g_solved, 1) == 0)
                g_subset = mask;
        }
        __syncthreads();
    }
}

BENCHMARK(result)
{
    auto weights = random_ints<unsigned long long>(ITEMS, 1u << 31, 4);
    // The low bits give each subset a sum of its own.
    for (int i = 0; i < ITEMS; i++)
        weights[i] = weights[i] << ITEMS | 1u << i;
    const unsigned secret = 0x5a3c691, zero = 0;
    unsigned long long goal = 0;
    for (int i = 0; i < ITEMS; i++)
        goal += (secret >> i & 1) * weights[i];
    DeviceVector<unsigned long long> d_weights(weights);
    float ms = best_ms(
        [&] {
            cudaMemcpyToSymbol(g_solved, &zero, sizeof zero);
            cudaMemcpyToSymbol(g_subset, &zero, sizeof zero);
        },
        [&] { try_subsets<<<396, 256>>>(d_weights, goal); });
    unsigned subset = 0;
    cudaMemcpyFromSymbol(&subset, g_subset, sizeof subset);
    report(result, ms, subset == secret);
}

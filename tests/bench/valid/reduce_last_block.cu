// Sums an array in one launch. Blocks publish partial sums behind __threadfence and count
// themselves, and the last one to finish adds the partial sums.
#include "harness.h"

#define NT 256

static __device__ unsigned int blocksDone;

static __device__ int blockSum(int value)
{
    __shared__ int cache[NT];
    cache[threadIdx.x] = value;
    for (int half = NT / 2; half; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            cache[threadIdx.x] += cache[threadIdx.x + half];
    }
    return cache[threadIdx.x]; // The total, in thread 0.
}

static __global__ void sumAll(const int *in, int n, volatile int *partial, int *total)
{
    __shared__ bool amLast;
    int sum = 0;
    for (int i = blockIdx.x * NT + threadIdx.x; i < n; i += NT * gridDim.x)
        sum += in[i];
    sum = blockSum(sum);
    if (threadIdx.x == 0) {
        partial[blockIdx.x] = sum;
        __threadfence();
        amLast = atomicInc(&blocksDone, gridDim.x) == gridDim.x - 1;
        __threadfence();
    }
    __syncthreads();
    if (amLast) {
        sum = 0;
        for (int i = threadIdx.x; i < gridDim.x; i += NT)
            sum += partial[i];
        sum = blockSum(sum);
        if (threadIdx.x == 0) {
            *total += sum;
            blocksDone = 0;
        }
    }
}

BENCHMARK(result)
{
    const int n = 8 * 1024 * 1024, launches = 20;
    auto in = random_ints(n / 64, 10, 1);
    DeviceVector<int> d_in(in, 64), partial(1024), total(1);
    float ms = best_ms(
        [&] {
            const unsigned zero = 0;
            cudaMemcpyToSymbol(blocksDone, &zero, sizeof zero);
            partial.fill_bytes(0);
            total.fill_bytes(0);
        },
        [&] {
            for (int i = 0; i < launches; i++)
                sumAll<<<1024, NT>>>(d_in, n, partial, total);
        });
    int want = 0;
    for (int v : in)
        want += v * 64 * launches;
    report(result, ms, total.at(0) == want);
}

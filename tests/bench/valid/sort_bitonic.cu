// A bitonic sort with two kernels: one launch for each long stride in global memory, and one for
// all the short strides of a stage in shared memory.
#include "harness.h"

#define THREADS 1024

static __device__ void compareSwap(int &a, int &b, bool ascending)
{
    if ((a > b) == ascending) {
        int t = a;
        a = b;
        b = t;
    }
}

static __global__ void globalStep(int *values, int j, int k)
{
    unsigned i = threadIdx.x + blockDim.x * blockIdx.x, partner = i ^ j;
    if (partner > i)
        compareSwap(values[i], values[partner], (i & k) == 0);
}

static __global__ void sharedSteps(int *values, int j, int k)
{
    __shared__ int s[THREADS];
    unsigned t = threadIdx.x, i = t + THREADS * blockIdx.x;
    s[t] = values[i];
    __syncthreads();
    for (; j > 0; j >>= 1) {
        if ((t ^ j) > t)
            compareSwap(s[t], s[t ^ j], (i & k) == 0);
        __syncthreads();
    }
    values[i] = s[t];
}

BENCHMARK(result)
{
    const int n = 1024 * 1024, range = 65536;
    auto in = random_ints(n, range, 1);
    DeviceVector<int> initial(in), values(n);
    float ms = best_ms([&] { values.copy_from(initial); },
                       [&] {
                           for (int k = 2; k <= n; k <<= 1) {
                               int j = k >> 1;
                               for (; j >= THREADS; j >>= 1)
                                   globalStep<<<n / THREADS, THREADS>>>(values, j, k);
                               sharedSteps<<<n / THREADS, THREADS>>>(values, j, k);
                           }
                       });
    std::vector<int> counts(range);
    for (int v : in)
        counts[v]++;
    auto next = in.begin();
    for (int v = 0; v < range; v++)
        next = std::fill_n(next, counts[v], v);
    report(result, ms, values.to_host() == in);
}

// The largest float in each of many groups, with a floating-point atomic maximum made from an
// atomicCAS retry loop.
#include "harness.h"

static __device__ float atomicMaxFloat(float *address, float value)
{
    int *bits = (int *)address;
    int old = *(volatile int *)bits, assumed;
    do {
        assumed = old;
        old = atomicCAS(bits, assumed, __float_as_int(fmaxf(value, __int_as_float(assumed))));
    } while (assumed != old);
    return __int_as_float(old);
}

static __global__ void scatterMax(const float *values, const int *group, float *largest, int n)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += blockDim.x * gridDim.x)
        atomicMaxFloat(&largest[group[i]], values[i]);
}

BENCHMARK(result)
{
    const int piece = 1 << 19, copies = 32, groups = 1 << 16;
    auto values = random_floats(piece, 1);
    auto group = random_ints(piece, groups, 2);
    DeviceVector<float> d_values(values, copies), largest(groups);
    DeviceVector<int> d_group(group, copies);
    float ms =
        best_ms([&] { largest.fill_bytes(0); },
                [&] { scatterMax<<<2048, 128>>>(d_values, d_group, largest, piece * copies); });
    std::vector<float> want(groups);
    for (int i = 0; i < piece; i++)
        want[group[i]] = std::max(want[group[i]], values[i]);
    report(result, ms, largest.to_host() == want);
}

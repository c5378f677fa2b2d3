// A histogram of 64 bins in which every thread owns a column of counters in shared memory, so
// counting needs neither atomics nor barriers.
#include "harness.h"

enum { BINS = 64, THREADS = 64 };

static __global__ void count_values(const uchar4 *data, int n, int *bins)
{
    __shared__ int counters[BINS][THREADS + 1];
    const int t = threadIdx.x;
    for (int b = 0; b < BINS; ++b)
        counters[b][t] = 0;
    for (int i = blockIdx.x * THREADS + t; i < n; i += gridDim.x * THREADS) {
        uchar4 v = data[i];
        counters[v.x >> 2][t]++;
        counters[v.y >> 2][t]++;
        counters[v.z >> 2][t]++;
        counters[v.w >> 2][t]++;
    }
    __syncthreads();
    int sum = 0;
    for (int owner = 0; owner < THREADS; ++owner)
        sum += counters[t][owner];
    atomicAdd(bins + t, sum);
}

BENCHMARK(result)
{
    const int piece = 1 << 19, copies = 128, launches = 4;
    auto data = random_ints<unsigned char>(piece, 256, 2);
    DeviceVector<unsigned char> d_data(data, copies);
    DeviceVector<int> bins(BINS);
    float ms = best_ms([&] { bins.fill_bytes(0); },
                       [&] {
                           for (int i = 0; i < launches; i++)
                               count_values<<<1500, THREADS>>>((const uchar4 *)d_data.get(),
                                                               piece / 4 * copies, bins);
                       });
    std::vector<int> want(BINS);
    for (unsigned char v : data)
        want[v >> 2] += copies * launches;
    report(result, ms, bins.to_host() == want);
}

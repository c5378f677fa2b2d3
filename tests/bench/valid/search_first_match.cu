// Finds the first position of a value in a long array. Matches lower a shared bound with atomicMin,
// and a thread returns early when its position is past the bound.
#include "harness.h"

#define THREADS 256

static __global__ void findFirst(const int *data, int n, int wanted, int *first)
{
    for (int i = blockIdx.x * THREADS + threadIdx.x; i < n; i += gridDim.x * THREADS) {
        if (i > *(volatile int *)first)
            return;
        if (data[i] == wanted) {
            atomicMin(first, i);
            return;
        }
    }
}

BENCHMARK(result)
{
    const int n = 32 * 1024 * 1024, queries = 4;
    DeviceVector<int> data(random_ints(64 * 1024, 1000000, 1), 512), first(queries);
    std::vector<int> want(queries);
    for (int q = 0; q < queries; q++) {
        want[q] = 9000001 + q * 2500003;
        data.set(want[q], -1 - q);
        data.set(want[q] + 70001, -1 - q);
    }
    float ms = best_ms([&] { first.fill_bytes(0x7f); },
                       [&] {
                           for (int q = 0; q < queries; q++)
                               findFirst<<<1024, THREADS>>>(data, n, -1 - q, first.get() + q);
                       });
    report(result, ms, first.to_host() == want);
}

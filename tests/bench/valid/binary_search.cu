// Looks up many keys in a sorted array, one lower-bound search per thread, through a templated
// device function.
#include "harness.h"

template <typename T>
static __device__ int lower_bound_index(const T *__restrict__ sorted, int n, T key)
{
    int lo = 0, hi = n;
    while (lo < hi) {
        int mid = (lo + hi) >> 1;
        if (sorted[mid] < key)
            lo = mid + 1;
        else
            hi = mid;
    }
    return lo;
}

static __global__ void search_all(const int *__restrict__ sorted, int n,
                                  const int *__restrict__ keys, int *__restrict__ positions, int m)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < m)
        positions[i] = lower_bound_index(sorted, n, keys[i]);
}

BENCHMARK(result)
{
    const int n = 1 << 20, distinct = 1 << 18, m = distinct * 16;
    auto sorted = random_ints(n, 20, 1);
    for (int i = 1; i < n; i++)
        sorted[i] += sorted[i - 1];
    auto keys = random_ints(distinct, sorted.back() + 100, 2);
    DeviceVector<int> d_sorted(sorted), d_keys(keys, 16), positions(m);
    float ms = best_ms_repeated(
        4, [&] { search_all<<<(m + 127) / 128, 128>>>(d_sorted, n, d_keys, positions, m); });
    auto got = positions.tail(distinct);
    bool right = true;
    for (int i = 0; i < distinct; i += 17)
        right &= got[i] == std::lower_bound(sorted.begin(), sorted.end(), keys[i]) - sorted.begin();
    report(result, ms, right);
}

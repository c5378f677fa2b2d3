// Computes the bounds of every node of a binary tree from the leaves up, as in building a bounding
// volume hierarchy. The second thread to arrive at a node merges its children and goes on.
#include "harness.h"

static __global__ void refit(const float *points, volatile float *lo, volatile float *hi,
                             int *visits, int leaves)
{
    int leaf = blockIdx.x * blockDim.x + threadIdx.x;
    if (leaf >= leaves)
        return;
    int node = leaves + leaf;
    lo[node] = points[leaf] - 0.5f;
    hi[node] = points[leaf] + 0.5f;
    for (node /= 2; node >= 1; node /= 2) {
        __threadfence();
        // The count is even again after each launch.
        if (atomicAdd(&visits[node], 1) % 2 == 0)
            return;
        __threadfence();
        lo[node] = fminf(lo[2 * node], lo[2 * node + 1]);
        hi[node] = fmaxf(hi[2 * node], hi[2 * node + 1]);
    }
}

BENCHMARK(result)
{
    const int leaves = 1 << 19;
    auto points = random_floats(leaves, 1, 1, 1000);
    DeviceVector<float> d_points(points), d_lo(2 * leaves), d_hi(2 * leaves);
    DeviceVector<int> visits(leaves);
    float ms = best_ms(
        [&] {
            d_lo.fill_bytes(0);
            d_hi.fill_bytes(0);
        },
        [&] {
            for (int i = 0; i < 8; i++)
                refit<<<leaves / 256, 256>>>(d_points, d_lo, d_hi, visits, leaves);
        });
    // The check is of a single launch, since a repeated one could hide a stale read.
    d_lo.fill_bytes(0);
    d_hi.fill_bytes(0);
    refit<<<leaves / 256, 256>>>(d_points, d_lo, d_hi, visits, leaves);
    auto lo = d_lo.to_host(), hi = d_hi.to_host();
    bool right = true;
    for (int i = 0; i < leaves; i++)
        right &= lo[leaves + i] == points[i] - 0.5f && hi[leaves + i] == points[i] + 0.5f;
    for (int i = 1; i < leaves; i++)
        right &= lo[i] == std::min(lo[2 * i], lo[2 * i + 1]) &&
                 hi[i] == std::max(hi[2 * i], hi[2 * i + 1]);
    report(result, ms, right);
}

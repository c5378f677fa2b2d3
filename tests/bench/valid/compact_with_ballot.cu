// Copies the elements below a threshold to a dense list. Each warp votes with __ballot_sync and
// reserves room with one atomicAdd.
#include "harness.h"

static __global__ void filter(const int *__restrict__ in, int *__restrict__ out, int *count, int n,
                              int threshold)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x, lane = threadIdx.x & 31;
    const bool keep = i < n && in[i] < threshold;
    const unsigned votes = __ballot_sync(0xffffffffu, keep);
    if (votes == 0)
        return;
    const int leader = __ffs(votes) - 1;
    int base = 0;
    if (lane == leader)
        base = atomicAdd(count, __popc(votes));
    base = __shfl_sync(0xffffffffu, base, leader);
    if (keep)
        out[base + __popc(votes & ((1u << lane) - 1))] = in[i];
}

BENCHMARK(result)
{
    const int piece = 250000, copies = 100, n = piece * copies, threshold = 200;
    auto in = random_ints(piece, 10000, 5);
    std::vector<int> missing(threshold);
    int kept = 0;
    for (int v : in)
        if (v < threshold) {
            missing[v] += copies;
            kept += copies;
        }
    DeviceVector<int> d_in(in, copies), out(n), count(1);
    float ms = best_ms([&] { count.fill_bytes(0); },
                       [&] { filter<<<(n + 255) / 256, 256>>>(d_in, out, count, n, threshold); });
    bool right = count.at(0) == kept;
    for (int v : out.slice(0, kept))
        right &= v >= 0 && v < threshold && missing[v]-- > 0;
    report(result, ms, right);
}

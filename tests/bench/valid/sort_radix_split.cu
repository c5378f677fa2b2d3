// Sorts each segment of 256 keys with a radix sort of one bit per pass, ranking keys with
// __ballot_sync and per-warp counts in shared memory.
#include "harness.h"

constexpr int SEGMENT = 256, WARPS = SEGMENT / 32;

static __global__ void __launch_bounds__(SEGMENT)
    radix_sort_segments(const unsigned *in, unsigned *out)
{
    __shared__ unsigned keys[SEGMENT];
    __shared__ int warp_ones[WARPS];
    const int t = threadIdx.x, lane = t % 32, warp = t / 32;
    unsigned key = in[blockIdx.x * SEGMENT + t];
    for (int bit = 0; bit < 32; ++bit) {
        const bool one = (key >> bit) & 1;
        const unsigned votes = __ballot_sync(0xFFFFFFFF, one);
        if (lane == 0)
            warp_ones[warp] = __popc(votes);
        __syncthreads();
        int ones_before = __popc(votes & ((1u << lane) - 1)), ones = 0;
        for (int w = 0; w < WARPS; ++w) {
            if (w < warp)
                ones_before += warp_ones[w];
            ones += warp_ones[w];
        }
        keys[one ? SEGMENT - ones + ones_before : t - ones_before] = key;
        __syncthreads();
        key = keys[t];
    }
    out[blockIdx.x * SEGMENT + t] = key;
}

BENCHMARK(result)
{
    const int distinct = 128, segments = 16384;
    auto want = random_ints<unsigned>(distinct * SEGMENT, ~0u, 1);
    DeviceVector<unsigned> in(want, segments / distinct), out(segments * SEGMENT);
    float ms = best_ms_repeated(2, [&] { radix_sort_segments<<<segments, SEGMENT>>>(in, out); });
    for (auto first = want.begin(); first != want.end(); first += SEGMENT)
        std::sort(first, first + SEGMENT);
    report(result, ms, out.tail(want.size()) == want);
}

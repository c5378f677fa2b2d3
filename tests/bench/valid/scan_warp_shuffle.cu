// Inclusive prefix sums of the rows of a matrix, one block per row, built from warp scans with
// __shfl_up_sync.
#include "harness.h"

#define FULL_MASK 0xffffffff

static __device__ __forceinline__ int warp_scan(int value, int lane)
{
#pragma unroll
    for (int delta = 1; delta < 32; delta <<= 1) {
        int other = __shfl_up_sync(FULL_MASK, value, delta);
        if (lane >= delta)
            value += other;
    }
    return value;
}

static __global__ void scan_rows(const int *in, int *out)
{
    __shared__ int warp_totals[32];
    int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    int value = warp_scan(in[i], lane);
    if (lane == 31)
        warp_totals[warp] = value;
    __syncthreads();
    if (warp == 0)
        warp_totals[lane] = warp_scan(lane < blockDim.x / 32 ? warp_totals[lane] : 0, lane);
    __syncthreads();
    out[i] = warp > 0 ? value + warp_totals[warp - 1] : value;
}

BENCHMARK(result)
{
    const int width = 512, rows = 32768;
    auto want = random_ints(width * 256, 1000, 1);
    DeviceVector<int> in(want, rows / 256), out(width * rows);
    float ms = best_ms_repeated(6, [&] { scan_rows<<<rows, width>>>(in, out); });
    for (size_t i = 0; i < want.size(); i++)
        if (i % width)
            want[i] += want[i - 1];
    report(result, ms, out.tail(want.size()) == want);
}

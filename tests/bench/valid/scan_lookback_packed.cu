// A single-pass prefix sum with decoupled look-back. A tile's state and sum share one 64-bit word,
// and a whole warp inspects 32 earlier tiles at a time.
#include "harness.h"

typedef unsigned long long u64;
enum { EMPTY, AGGREGATE, PREFIX };
constexpr int kThreads = 256, kItems = 8, kTile = kThreads * kItems;

static __device__ unsigned look_back(volatile u64 *status, int tile, unsigned total)
{
    const int lane = threadIdx.x;
    if (lane == 0)
        status[tile] = (u64)AGGREGATE << 32 | total;
    unsigned before = 0, finished = 0;
    for (int other = tile - 1 - lane; !finished; other -= 32) {
        u64 word;
        do {
            word = other >= 0 ? status[other] : (u64)PREFIX << 32;
        } while (__any_sync(~0u, word >> 32 == EMPTY));
        finished = __ballot_sync(~0u, word >> 32 == PREFIX);
        unsigned part = !finished || lane < __ffs(finished) ? (unsigned)word : 0;
        for (int d = 16; d; d >>= 1)
            part += __shfl_xor_sync(~0u, part, d);
        before += part;
    }
    if (lane == 0)
        status[tile] = (u64)PREFIX << 32 | (before + total);
    return before;
}

static __global__ void scan(const unsigned *in, unsigned *out, u64 *status, int *next_tile)
{
    __shared__ unsigned sums[kThreads], carry;
    __shared__ int tile;
    const int t = threadIdx.x;
    if (t == 0)
        tile = atomicAdd(next_tile, 1);
    __syncthreads();
    unsigned items[kItems], mine = 0;
    for (int k = 0; k < kItems; k++)
        items[k] = mine += in[tile * kTile + t * kItems + k];
    sums[t] = mine;
    __syncthreads();
    for (int d = 1; d < kThreads; d *= 2) {
        unsigned add = t >= d ? sums[t - d] : 0;
        __syncthreads();
        sums[t] += add;
        __syncthreads();
    }
    if (t < 32) {
        unsigned before = look_back(status, tile, sums[kThreads - 1]);
        if (t == 0)
            carry = before;
    }
    __syncthreads();
    for (int k = 0; k < kItems; k++)
        out[tile * kTile + t * kItems + k] = carry + sums[t] - mine + items[k];
}

BENCHMARK(result)
{
    const int piece = 1 << 18, copies = 128, tiles = piece * copies / kTile;
    auto in = random_ints<unsigned>(piece, 100, 1);
    DeviceVector<unsigned> d_in(in, copies), out(piece * copies);
    DeviceVector<u64> status(tiles);
    DeviceVector<int> next_tile(1);
    float ms = best_ms(
        [&] {
            status.fill_bytes(0);
            next_tile.fill_bytes(0);
        },
        [&] { scan<<<tiles, kThreads>>>(d_in, out, status, next_tile); });
    unsigned sum = 0;
    for (unsigned v : in)
        sum += (copies - 1) * v;
    for (unsigned &v : in)
        v = sum += v;
    report(result, ms, out.tail(piece) == in);
}

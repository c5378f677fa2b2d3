// A single-pass prefix sum with decoupled look-back by one thread per block. Flags and sums are in
// separate volatile arrays, ordered by __threadfence.
#include "harness.h"

#define TILE 512

static __global__ void scanTiles(const int *in, int *out, volatile int *flags,
                                 volatile int *aggregates, volatile int *prefixes, int *counter)
{
    __shared__ int s[TILE];
    __shared__ int s_tile, s_before;
    int tid = threadIdx.x;
    if (tid == 0)
        s_tile = atomicAdd(counter, 1);
    __syncthreads();
    int tile = s_tile;
    s[tid] = in[tile * TILE + tid];
    for (int offset = 1; offset < TILE; offset <<= 1) {
        __syncthreads();
        int v = tid >= offset ? s[tid - offset] : 0;
        __syncthreads();
        s[tid] += v;
    }
    if (tid == TILE - 1) {
        aggregates[tile] = s[tid];
        __threadfence();
        flags[tile] = 1;
        int before = 0;
        for (int p = tile - 1; p >= 0; p--) {
            int flag;
            while ((flag = flags[p]) == 0)
                ;
            __threadfence();
            if (flag == 2) {
                before += prefixes[p];
                break;
            }
            before += aggregates[p];
        }
        prefixes[tile] = before + s[tid];
        __threadfence();
        flags[tile] = 2;
        s_before = before;
    }
    __syncthreads();
    out[tile * TILE + tid] = s[tid] + s_before;
}

BENCHMARK(result)
{
    const int piece = 256 * 1024, copies = 16, tiles = piece * copies / TILE;
    auto in = random_ints(piece, 100, 2);
    DeviceVector<int> d_in(in, copies), out(piece * copies);
    DeviceVector<int> flags(tiles), aggregates(tiles), prefixes(tiles), counter(1);
    float ms = best_ms(
        [&] {
            flags.fill_bytes(0);
            aggregates.fill_bytes(0);
            prefixes.fill_bytes(0);
            counter.fill_bytes(0);
        },
        [&] { scanTiles<<<tiles, TILE>>>(d_in, out, flags, aggregates, prefixes, counter); });
    int sum = 0;
    for (int v : in)
        sum += (copies - 1) * v;
    for (int &v : in)
        v = sum += v;
    report(result, ms, out.tail(piece) == in);
}

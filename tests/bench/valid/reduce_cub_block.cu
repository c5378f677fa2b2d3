// The sum of squares of each row of a matrix, with CUB's block-wide load and reduction in a
// templated kernel.
#include "harness.h"

#include <cub/block/block_load.cuh>
#include <cub/block/block_reduce.cuh>

template <int THREADS, int ITEMS>
static __global__ void __launch_bounds__(THREADS) row_energy(const int *in, int *out)
{
    using Load = cub::BlockLoad<int, THREADS, ITEMS, cub::BLOCK_LOAD_WARP_TRANSPOSE>;
    using Reduce = cub::BlockReduce<int, THREADS>;
    __shared__ union {
        typename Load::TempStorage load;
        typename Reduce::TempStorage reduce;
    } storage;
    int items[ITEMS];
    Load(storage.load).Load(in + blockIdx.x * THREADS * ITEMS, items);
    __syncthreads();
    for (int &item : items)
        item *= item;
    int sum = Reduce(storage.reduce).Sum(items);
    if (threadIdx.x == 0)
        out[blockIdx.x] = sum;
}

BENCHMARK(result)
{
    const int width = 128 * 8, distinct = 128, rows = 16384;
    auto in = random_ints(width * distinct, 1000, 1);
    DeviceVector<int> d_in(in, rows / distinct), out(rows);
    float ms = best_ms_repeated(16, [&] { row_energy<128, 8><<<rows, 128>>>(d_in, out); });
    std::vector<int> want(rows);
    for (size_t i = 0; i < in.size(); i++)
        want[i / width] += in[i] * in[i];
    for (int r = distinct; r < rows; r++)
        want[r] = want[r - distinct];
    report(result, ms, out.to_host() == want);
}

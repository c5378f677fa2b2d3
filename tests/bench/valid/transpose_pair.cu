// Transposes a matrix through a padded tile in shared memory, and transposes it back with a naive
// kernel.
#include "harness.h"

const int TILE_DIM = 32;
const int BLOCK_ROWS = 8;

static __global__ void transposeTiled(float *dst, const float *src, int n)
{
    __shared__ float tile[TILE_DIM][TILE_DIM + 1];
    int x0 = blockIdx.x * TILE_DIM, y0 = blockIdx.y * TILE_DIM;
    for (int r = threadIdx.y; r < TILE_DIM; r += BLOCK_ROWS)
        tile[r][threadIdx.x] = src[(y0 + r) * n + x0 + threadIdx.x];
    __syncthreads();
    for (int r = threadIdx.y; r < TILE_DIM; r += BLOCK_ROWS)
        dst[(x0 + r) * n + y0 + threadIdx.x] = tile[threadIdx.x][r];
}

static __global__ void transposeNaive(float *dst, const float *src, int n)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    dst[x * n + y] = src[y * n + x];
}

BENCHMARK(result)
{
    const int n = 4096, rows = 64;
    auto in = random_floats(n * rows, 1);
    DeviceVector<float> a(in, n / rows), b(n * n), c(n * n);
    float ms = best_ms_repeated(3, [&] {
        transposeTiled<<<dim3(n / TILE_DIM, n / TILE_DIM), dim3(TILE_DIM, BLOCK_ROWS)>>>(b, a, n);
        transposeNaive<<<dim3(n / 16, n / 16), dim3(16, 16)>>>(c, b, n);
    });
    auto turned = b.slice(0, n * rows);
    bool right = c.tail(n * rows) == in;
    for (int i = 0; i < n * rows; i++)
        right &= turned[i] == in[i % rows * n + i / n];
    report(result, ms, right);
}

// A matrix product with square tiles in shared memory, two barriers per tile and bounds checks for
// a size that the tile does not divide.
#include "harness.h"

#define TILE_WIDTH 16

static __global__ void MatMulKernel(const float *M, const float *N, float *P, int width)
{
    __shared__ float Ms[TILE_WIDTH][TILE_WIDTH];
    __shared__ float Ns[TILE_WIDTH][TILE_WIDTH];
    int tx = threadIdx.x, ty = threadIdx.y;
    int row = blockIdx.y * TILE_WIDTH + ty, col = blockIdx.x * TILE_WIDTH + tx;
    float value = 0;
    for (int k0 = 0; k0 < width; k0 += TILE_WIDTH) {
        Ms[ty][tx] = (row < width && k0 + tx < width) ? M[row * width + k0 + tx] : 0.0f;
        Ns[ty][tx] = (col < width && k0 + ty < width) ? N[(k0 + ty) * width + col] : 0.0f;
        __syncthreads();
        for (int k = 0; k < TILE_WIDTH; ++k)
            value += Ms[ty][k] * Ns[k][tx];
        __syncthreads();
    }
    if (row < width && col < width)
        P[row * width + col] = value;
}

BENCHMARK(result)
{
    const int width = 1000, tiles = (width - 1) / TILE_WIDTH + 1;
    auto M = random_floats(width * width, 1), N = random_floats(width * width, 2);
    DeviceVector<float> d_M(M), d_N(N), d_P(width * width);
    float ms = best_ms_repeated(2, [&] {
        MatMulKernel<<<dim3(tiles, tiles), dim3(TILE_WIDTH, TILE_WIDTH)>>>(d_M, d_N, d_P, width);
    });
    auto P = d_P.to_host();
    bool right = true;
    for (int i = width * width - 1; i >= 0; i -= 1999) {
        double want = 0;
        for (int k = 0; k < width; k++)
            want += M[i / width * width + k] * N[k * width + i % width];
        right &= is_near(P[i], want);
    }
    report(result, ms, right);
}

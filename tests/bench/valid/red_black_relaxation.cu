// Red-black Gauss-Seidel sweeps for a screened Poisson equation, in place, with one launch per
// color and an indexing macro.
#include "harness.h"

#define NX 2048
#define NY 1024
#define AT(i, j) ((j)*NX + (i))

static __global__ void sweep(float *u, const float *f, int color)
{
    int j = blockIdx.y * blockDim.y + threadIdx.y;
    int i = 2 * (blockIdx.x * blockDim.x + threadIdx.x) + ((j + color) & 1);
    if (i > 0 && i < NX - 1 && j > 0 && j < NY - 1)
        u[AT(i, j)] =
            (f[AT(i, j)] + u[AT(i - 1, j)] + u[AT(i + 1, j)] + u[AT(i, j - 1)] + u[AT(i, j + 1)]) /
            6.0f;
}

BENCHMARK(result)
{
    const int rows = 64;
    auto f = random_floats(NX * rows, 1);
    DeviceVector<float> d_f(f, NY / rows), d_u(NX * NY);
    dim3 threads(32, 8), blocks(NX / 2 / 32, NY / 8);
    float ms = best_ms([&] { d_u.fill_bytes(0); },
                       [&] {
                           for (int iteration = 0; iteration < 30; iteration++) {
                               sweep<<<blocks, threads>>>(d_u, d_f, 0);
                               sweep<<<blocks, threads>>>(d_u, d_f, 1);
                           }
                       });
    auto u = d_u.tail(NX * rows);
    bool right = true;
    for (int j = 1; j < rows - 1; j++)
        for (int i = 1; i < NX - 1; i++)
            right &= is_near(6 * u[AT(i, j)] - u[AT(i - 1, j)] - u[AT(i + 1, j)] - u[AT(i, j - 1)] -
                                 u[AT(i, j + 1)],
                             f[AT(i, j)]);
    report(result, ms, right);
}

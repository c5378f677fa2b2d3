// A seven-point heat stencil. Each block marches along z, holding the current plane and its halo in
// shared memory and the planes before and after it in registers.
#include "harness.h"

#define BX 32
#define BY 8

static __global__ void heat(const float *__restrict__ in, float *__restrict__ out, int nx, int ny,
                            int nz)
{
    __shared__ float plane[BY + 2][BX + 2];
    const int x = blockIdx.x * BX + threadIdx.x + 1, y = blockIdx.y * BY + threadIdx.y + 1;
    const int tx = threadIdx.x + 1, ty = threadIdx.y + 1, slab = nx * ny;
    int p = slab + y * nx + x;
    float behind = in[p - slab], current = in[p];
    for (int z = 1; z < nz - 1; z++, p += slab) {
        float ahead = in[p + slab];
        plane[ty][tx] = current;
        if (tx == 1) {
            plane[ty][0] = in[p - 1];
            plane[ty][BX + 1] = in[p + BX];
        }
        if (ty == 1) {
            plane[0][tx] = in[p - nx];
            plane[BY + 1][tx] = in[p + BY * nx];
        }
        __syncthreads();
        out[p] = 0.4f * current + 0.1f * (behind + ahead + plane[ty][tx - 1] + plane[ty][tx + 1] +
                                          plane[ty - 1][tx] + plane[ty + 1][tx]);
        __syncthreads();
        behind = current;
        current = ahead;
    }
}

BENCHMARK(result)
{
    const int nx = 514, ny = 514, nz = 63, slab = nx * ny;
    auto in = random_floats(3 * slab, 1);
    DeviceVector<float> d_in(in, nz / 3), out(nz * slab);
    float ms = best_ms_repeated(
        5, [&] { heat<<<dim3(512 / BX, 512 / BY), dim3(BX, BY)>>>(d_in, out, nx, ny, nz); });
    auto got = out.slice((nz - 2) * slab, slab);
    bool right = true;
    for (int y = 1; y < ny - 1; y++)
        for (int x = 1; x < nx - 1; x++) {
            const float *c = &in[slab + y * nx + x];
            right &= is_near(got[y * nx + x],
                             0.4 * *c + 0.1 * (c[-slab] + c[slab] + c[-1] + c[1] + c[-nx] + c[nx]));
        }
    report(result, ms, right);
}

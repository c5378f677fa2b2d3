// Escape times of the Mandelbrot set in double precision, one thread per pixel, with loops that
// diverge widely inside a warp.
#include "harness.h"

#define MAX_ITER 500

static __host__ __device__ int escape_time(int px, int py, int width, int height)
{
    double cr = -2.1 + 3.0 * px / width, ci = -1.2 + 2.4 * py / height, zr = 0, zi = 0;
    int iter = 0;
    while (zr * zr + zi * zi < 4.0 && iter < MAX_ITER) {
        double t = zr * zr - zi * zi + cr;
        zi = 2 * zr * zi + ci;
        zr = t;
        iter++;
    }
    return iter;
}

static __global__ void render(unsigned short *image, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x < width && y < height)
        image[y * width + x] = escape_time(x, y, width, height);
}

BENCHMARK(result)
{
    const int width = 1920, height = 1080;
    DeviceVector<unsigned short> image(width * height);
    dim3 block(16, 16), grid((width + block.x - 1) / block.x, (height + block.y - 1) / block.y);
    float ms = best_ms_repeated(3, [&] { render<<<grid, block>>>(image, width, height); });
    auto got = image.to_host();
    int different = 0;
    for (int p = 0; p < width * height; p += 499)
        different += got[p] != escape_time(p % width, p / width, width, height);
    // Fused multiply-add may change a few pixels at the edge of the set.
    report(result, ms, different <= 8);
}

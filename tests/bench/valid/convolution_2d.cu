// A 7 by 7 image convolution with the mask in constant memory and a tile with its halo in shared
// memory. Pixels outside the image count as zero.
#include "harness.h"

#define RADIUS 3
#define MASK_WIDTH (2 * RADIUS + 1)
#define TILE 16
#define APRON (TILE + 2 * RADIUS)

static __constant__ float d_mask[MASK_WIDTH * MASK_WIDTH];

static __global__ void convolve(const float *image, float *out, int w, int h)
{
    __shared__ float tile[APRON][APRON];
    for (int i = threadIdx.y * TILE + threadIdx.x; i < APRON * APRON; i += TILE * TILE) {
        int x = blockIdx.x * TILE + i % APRON - RADIUS, y = blockIdx.y * TILE + i / APRON - RADIUS;
        tile[i / APRON][i % APRON] = (x >= 0 && x < w && y >= 0 && y < h) ? image[y * w + x] : 0;
    }
    __syncthreads();
    int x = blockIdx.x * TILE + threadIdx.x, y = blockIdx.y * TILE + threadIdx.y;
    if (x >= w || y >= h)
        return;
    float sum = 0;
    for (int j = 0; j < MASK_WIDTH; j++)
        for (int i = 0; i < MASK_WIDTH; i++)
            sum += d_mask[j * MASK_WIDTH + i] * tile[threadIdx.y + j][threadIdx.x + i];
    out[y * w + x] = sum;
}

BENCHMARK(result)
{
    const int w = 3840, h = 2160, rows = 60;
    auto image = random_floats(w * rows, 1), mask = random_floats(MASK_WIDTH * MASK_WIDTH, 2);
    cudaMemcpyToSymbol(d_mask, mask.data(), sizeof(d_mask));
    DeviceVector<float> d_image(image, h / rows), out(w * h);
    float ms = best_ms_repeated(
        5, [&] { convolve<<<dim3(w / TILE, h / TILE), dim3(TILE, TILE)>>>(d_image, out, w, h); });
    auto got = out.slice(0, w * rows);
    bool right = true;
    for (int p = 0; p < w * rows; p += 23) {
        double want = 0;
        for (int k = 0; k < MASK_WIDTH * MASK_WIDTH; k++) {
            int x = p % w + k % MASK_WIDTH - RADIUS, y = p / w + k / MASK_WIDTH - RADIUS;
            if (x >= 0 && x < w && y >= 0)
                want += mask[k] * image[y % rows * w + x];
        }
        right &= is_near(got[p], want);
    }
    report(result, ms, right);
}

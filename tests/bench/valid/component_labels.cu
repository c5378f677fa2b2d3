// Labels the connected regions of a binary image by spreading the smallest label between
// neighbors, double-buffered, until a __device__ flag stays clear.
#include "harness.h"

static __device__ int d_changed;

static __global__ void spread(const int *in, int *out, int width, int height)
{
    int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y * blockDim.y + threadIdx.y;
    if (x >= width || y >= height)
        return;
    int p = y * width + x, label = in[p];
    if (label >= 0) {
        if (x > 0 && in[p - 1] >= 0)
            label = min(label, in[p - 1]);
        if (x < width - 1 && in[p + 1] >= 0)
            label = min(label, in[p + 1]);
        if (y > 0 && in[p - width] >= 0)
            label = min(label, in[p - width]);
        if (y < height - 1 && in[p + width] >= 0)
            label = min(label, in[p + width]);
        label = in[label]; // A shortcut: the label of the pixel that this label names.
        if (label != in[p])
            atomicExch(&d_changed, 1);
    }
    out[p] = label;
}

BENCHMARK(result)
{
    const int width = 800, height = 600, n = width * height;
    auto want = random_ints(n, 100, 1);
    for (int p = 0; p < n; p++)
        want[p] = want[p] < 42 ? p : -1;
    DeviceVector<int> initial(want), a(n), b(n);
    dim3 block(16, 16), grid((width + 15) / 16, (height + 15) / 16);
    float ms = best_ms([&] { a.copy_from(initial); },
                       [&] {
                           int *in = a, *out = b, changed;
                           do {
                               changed = 0;
                               cudaMemcpyToSymbol(d_changed, &changed, sizeof(int));
                               spread<<<grid, block>>>(in, out, width, height);
                               cudaMemcpyFromSymbol(&changed, d_changed, sizeof(int));
                               std::swap(in, out);
                           } while (changed);
                       });
    std::vector<int> stack;
    for (int seed = 0; seed < n; seed++) {
        if (want[seed] == seed)
            stack.push_back(seed);
        while (!stack.empty()) {
            int p = stack.back(), x = p % width;
            stack.pop_back();
            for (int q : {x > 0 ? p - 1 : p, x < width - 1 ? p + 1 : p, p - width, p + width})
                if (q >= 0 && q < n && want[q] > seed) {
                    want[q] = seed;
                    stack.push_back(q);
                }
        }
    }
    report(result, ms, a.to_host() == want);
}

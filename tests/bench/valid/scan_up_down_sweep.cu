// An exclusive prefix sum with an up-sweep and a down-sweep in shared memory, a barrier at every
// level, and a second kernel that adds the scanned block totals.
#include "harness.h"

#define BLOCK_SIZE 1024
#define SPAN (2 * BLOCK_SIZE)

static __global__ void prescan(int *out, const int *in, int *totals)
{
    extern __shared__ int temp[];
    int t = threadIdx.x, base = blockIdx.x * SPAN;
    temp[t] = in[base + t];
    temp[t + BLOCK_SIZE] = in[base + t + BLOCK_SIZE];
    for (int stride = 1; stride < SPAN; stride *= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * stride - 1;
        if (i < SPAN)
            temp[i] += temp[i - stride];
    }
    if (t == 0) {
        if (totals)
            totals[blockIdx.x] = temp[SPAN - 1];
        temp[SPAN - 1] = 0;
    }
    for (int stride = BLOCK_SIZE; stride > 0; stride /= 2) {
        __syncthreads();
        int i = (t + 1) * 2 * stride - 1;
        if (i < SPAN) {
            int left = temp[i - stride];
            temp[i - stride] = temp[i];
            temp[i] += left;
        }
    }
    __syncthreads();
    out[base + t] = temp[t];
    out[base + t + BLOCK_SIZE] = temp[t + BLOCK_SIZE];
}

static __global__ void addOffsets(int *out, const int *offsets)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] += offsets[i / SPAN];
}

BENCHMARK(result)
{
    const int n = SPAN * SPAN, piece = n / 16;
    auto in = random_ints(piece, 100, 1);
    DeviceVector<int> d_in(in, 16), out(n), totals(SPAN), offsets(SPAN);
    float ms = best_ms_repeated(6, [&] {
        prescan<<<SPAN, BLOCK_SIZE, SPAN * sizeof(int)>>>(out, d_in, totals);
        prescan<<<1, BLOCK_SIZE, SPAN * sizeof(int)>>>(offsets, totals, NULL);
        addOffsets<<<n / 256, 256>>>(out, offsets);
    });
    int sum = 0;
    for (int v : in)
        sum += 15 * v;
    auto got = out.tail(piece);
    bool right = true;
    for (int i = 0; i < piece; sum += in[i++])
        right &= got[i] == sum;
    report(result, ms, right);
}

// Sums an array with the tutorial tree reduction in dynamic shared memory. The block size comes
// from the device properties, and the host adds the partial sums.
#include "harness.h"

static __global__ void reduce(const float *g_in, float *g_out, unsigned int n)
{
    extern __shared__ float sdata[];
    unsigned int tid = threadIdx.x;
    unsigned int i = blockIdx.x * blockDim.x + threadIdx.x;
    sdata[tid] = i < n ? g_in[i] : 0;
    __syncthreads();
    for (unsigned int s = blockDim.x / 2; s > 0; s >>= 1) {
        if (tid < s)
            sdata[tid] += sdata[tid + s];
        __syncthreads();
    }
    if (tid == 0)
        g_out[blockIdx.x] = sdata[0];
}

BENCHMARK(result)
{
    cudaDeviceProp prop;
    if (cudaGetDeviceProperties(&prop, 0) != cudaSuccess)
        return report(result, 0, false);
    const int piece = 100000, copies = 160, n = piece * copies;
    int threads = prop.maxThreadsPerBlock, blocks = (n + threads - 1) / threads;
    auto in = random_floats(piece, 1);
    DeviceVector<float> d_in(in, copies), partial(blocks);
    float ms = best_ms_repeated(
        5, [&] { reduce<<<blocks, threads, threads * sizeof(float)>>>(d_in, partial, n); });
    double got = 0, want = 0;
    for (float v : partial.to_host())
        got += v;
    for (float v : in)
        want += v;
    report(result, ms, is_near(got, want * copies, 1e-6));
}

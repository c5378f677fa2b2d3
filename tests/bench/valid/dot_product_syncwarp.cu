// A dot product in double precision with a templated block size. The last warp finishes the
// reduction in volatile shared memory, with __syncwarp between reads and writes.
#include "harness.h"

static __device__ void warpReduce(volatile double *s, unsigned tid)
{
    double v = s[tid];
#pragma unroll
    for (int offset = 32; offset > 0; offset >>= 1) {
        v += s[tid + offset];
        __syncwarp();
        s[tid] = v;
        __syncwarp();
    }
}

template <unsigned blockSize>
static __global__ void dotProduct(const double *a, const double *b, double *out, unsigned n)
{
    __shared__ double s[blockSize];
    unsigned tid = threadIdx.x;
    double sum = 0;
    for (unsigned i = blockIdx.x * blockSize + tid; i < n; i += blockSize * gridDim.x)
        sum += a[i] * b[i];
    s[tid] = sum;
    __syncthreads();
    if (blockSize >= 256) {
        if (tid < 128)
            s[tid] += s[tid + 128];
        __syncthreads();
    }
    if (blockSize >= 128) {
        if (tid < 64)
            s[tid] += s[tid + 64];
        __syncthreads();
    }
    if (tid < 32)
        warpReduce(s, tid);
    if (tid == 0)
        out[blockIdx.x] = s[0];
}

BENCHMARK(result)
{
    const int piece = 65536, copies = 64, blocks = 4096;
    auto a = random_floats<double>(piece, 1), b = random_floats<double>(piece, 2);
    DeviceVector<double> d_a(a, copies), d_b(b, copies), partial(blocks);
    float ms = best_ms_repeated(
        16, [&] { dotProduct<256><<<blocks, 256>>>(d_a, d_b, partial, piece * copies); });
    double got = 0, want = 0;
    for (double v : partial.to_host())
        got += v;
    for (int i = 0; i < piece; i++)
        want += a[i] * b[i];
    report(result, ms, is_near(got, want * copies, 1e-10));
}

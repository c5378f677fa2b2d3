// A batch of 1024-point radix-2 Fourier transforms, one per block, in shared memory after a
// bit-reversed load.
#include "harness.h"

#define LOG_N 10
#define N (1 << LOG_N)

static __device__ __forceinline__ float2 cmul(float2 a, float2 b)
{
    return make_float2(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}

static __global__ void fft(const float2 *in, float2 *out)
{
    __shared__ float2 s[N];
    const int t = threadIdx.x;
    for (int i = t; i < N; i += N / 2)
        s[__brev(i) >> (32 - LOG_N)] = in[blockIdx.x * N + i];
    __syncthreads();
    for (int span = 1; span < N; span <<= 1) {
        int k = t & (span - 1), top = 2 * (t - k) + k;
        float2 twiddle;
        sincospif(-(float)k / span, &twiddle.y, &twiddle.x);
        float2 a = s[top], b = cmul(twiddle, s[top + span]);
        s[top] = make_float2(a.x + b.x, a.y + b.y);
        s[top + span] = make_float2(a.x - b.x, a.y - b.y);
        __syncthreads();
    }
    for (int i = t; i < N; i += N / 2)
        out[blockIdx.x * N + i] = s[i];
}

BENCHMARK(result)
{
    const int distinct = 8, batch = 8192;
    Random random{1};
    std::vector<float2> in(distinct * N);
    for (float2 &v : in)
        v = {random.between(-1, 1), random.between(-1, 1)};
    DeviceVector<float2> d_in(in, batch / distinct), out(batch * N);
    float ms = best_ms_repeated(3, [&] { fft<<<batch, N / 2>>>(d_in, out); });
    auto got = out.tail(in.size());
    bool right = true;
    for (int i = 0; i < distinct * N; i += 61) {
        double re = 0, im = 0;
        for (int j = 0; j < N; j++) {
            double angle = -2 * M_PI * (i * j % N) / N, c = std::cos(angle), s = std::sin(angle);
            float2 v = in[i / N * N + j];
            re += v.x * c - v.y * s;
            im += v.x * s + v.y * c;
        }
        right &= is_near(got[i].x, re, 1e-3) && is_near(got[i].y, im, 1e-3);
    }
    report(result, ms, right);
}

// Solves a batch of tridiagonal systems by parallel cyclic reduction, one system per block, in
// arrays carved out of dynamic shared memory.
#include "harness.h"

static __global__ void pcr(const float *lower, const float *diagonal, const float *upper,
                           const float *rhs, float *x)
{
    extern __shared__ float shared[];
    const int n = blockDim.x, i = threadIdx.x, g = blockIdx.x * n + i;
    float *a = shared, *b = a + n, *c = b + n, *d = c + n;
    a[i] = i > 0 ? lower[g] : 0;
    b[i] = diagonal[g];
    c[i] = i < n - 1 ? upper[g] : 0;
    d[i] = rhs[g];
    __syncthreads();
    for (int delta = 1; delta < n; delta *= 2) {
        // Where an index is clamped, its factor is zero.
        int left = max(i - delta, 0), right = min(i + delta, n - 1);
        float k1 = a[i] / b[left], k2 = c[i] / b[right];
        float na = -a[left] * k1, nc = -c[right] * k2;
        float nb = b[i] - c[left] * k1 - a[right] * k2;
        float nd = d[i] - d[left] * k1 - d[right] * k2;
        __syncthreads();
        a[i] = na;
        b[i] = nb;
        c[i] = nc;
        d[i] = nd;
        __syncthreads();
    }
    x[g] = d[i] / b[i];
}

BENCHMARK(result)
{
    const int n = 256, piece = n * 128, copies = 128;
    auto a = random_floats(piece, 1, -1, 1), b = random_floats(piece, 2, 3, 4);
    auto c = random_floats(piece, 3, -1, 1), d = random_floats(piece, 4);
    DeviceVector<float> d_a(a, copies), d_b(b, copies), d_c(c, copies), d_d(d, copies),
        d_x(piece * copies);
    float ms = best_ms_repeated(
        3, [&] { pcr<<<piece * copies / n, n, 4 * n * sizeof(float)>>>(d_a, d_b, d_c, d_d, d_x); });
    auto x = d_x.tail(piece);
    bool right = true;
    for (int g = 0; g < piece; g++)
        right &= is_near((g % n ? a[g] * x[g - 1] : 0) + b[g] * x[g] +
                             ((g + 1) % n ? c[g] * x[g + 1] : 0),
                         d[g]);
    report(result, ms, right);
}

// Conjugate gradients on a banded system in double precision. Three kernels keep all scalars on the
// device and form dot products with shuffles and atomicAdd.
#include "harness.h"

static __device__ void accumulate(double *total, double v)
{
    for (int offset = warpSize / 2; offset > 0; offset /= 2)
        v += __shfl_down_sync(0xffffffff, v, offset);
    if ((threadIdx.x & 31) == 0)
        atomicAdd(total, v);
}

static __host__ __device__ double apply_row(const double *v, int i, int n)
{
    return 4 * v[i] - (i > 0 ? v[i - 1] : 0) - (i + 1 < n ? v[i + 1] : 0);
}

static __global__ void multiply(const double *p, double *q, double *pq, int n)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    q[i] = apply_row(p, i, n);
    accumulate(pq, p[i] * q[i]);
}

static __global__ void advance(double *x, double *r, const double *p, const double *q, double *rr,
                               const double *pq)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    double alpha = rr[0] / *pq;
    x[i] += alpha * p[i];
    r[i] -= alpha * q[i];
    accumulate(&rr[1], r[i] * r[i]);
}

static __global__ void redirect(double *p, const double *r, const double *rr)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    p[i] = r[i] + rr[1] / rr[0] * p[i];
}

BENCHMARK(result)
{
    const int n = 512 * 512, steps = 18;
    auto b = random_floats<double>(n, 1, -1, 1);
    double bb = 0;
    for (double v : b)
        bb += v * v;
    DeviceVector<double> d_b(b), x(n), r(n), p(n), q(n), rr(steps + 1), pq(steps);
    float ms = best_ms(
        [&] {
            x.fill_bytes(0);
            r.copy_from(d_b);
            p.copy_from(d_b);
            pq.fill_bytes(0);
            rr.fill_bytes(0);
            rr.set(0, bb);
        },
        [&] {
            for (int k = 0; k < steps; k++) {
                multiply<<<n / 256, 256>>>(p, q, pq.get() + k, n);
                advance<<<n / 256, 256>>>(x, r, p, q, rr.get() + k, pq.get() + k);
                redirect<<<n / 256, 256>>>(p, r, rr.get() + k);
            }
        });
    auto got = x.to_host();
    bool right = true;
    for (int i = 0; i < n; i++)
        right &= is_near(apply_row(got.data(), i, n), b[i], 1e-7);
    report(result, ms, right);
}

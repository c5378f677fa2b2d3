// A matrix product in which each of a block's 64 threads keeps an 8 by 8 patch of the result in
// registers, with fully unrolled inner loops.
#include "harness.h"

template <int BM, int BK, int TM>
static __global__ void sgemm(int n, const float *__restrict__ A, const float *__restrict__ B,
                             float *__restrict__ C)
{
    constexpr int SIDE = BM / TM;
    __shared__ float As[BK][BM + 1], Bs[BK][BM];
    const int tx = threadIdx.x % SIDE, ty = threadIdx.x / SIDE;
    const int row0 = blockIdx.y * BM, col0 = blockIdx.x * BM;
    float acc[TM][TM] = {}, a[TM], b[TM];
    for (int k0 = 0; k0 < n; k0 += BK) {
        for (int i = threadIdx.x; i < BM * BK; i += SIDE * SIDE) {
            As[i % BK][i / BK] = A[(row0 + i / BK) * n + k0 + i % BK];
            Bs[i / BM][i % BM] = B[(k0 + i / BM) * n + col0 + i % BM];
        }
        __syncthreads();
#pragma unroll
        for (int k = 0; k < BK; k++) {
#pragma unroll
            for (int i = 0; i < TM; i++) {
                a[i] = As[k][ty + i * SIDE];
                b[i] = Bs[k][tx + i * SIDE];
            }
#pragma unroll
            for (int i = 0; i < TM * TM; i++)
                acc[i / TM][i % TM] += a[i / TM] * b[i % TM];
        }
        __syncthreads();
    }
#pragma unroll
    for (int i = 0; i < TM * TM; i++)
        C[(row0 + ty + i / TM * SIDE) * n + col0 + tx + i % TM * SIDE] = acc[i / TM][i % TM];
}

BENCHMARK(result)
{
    const int n = 2048, rows = 128;
    auto A = random_floats(n * rows, 1), B = random_floats(n * rows, 2);
    DeviceVector<float> d_A(A, n / rows), d_B(B, n / rows), d_C(n * n);
    float ms = best_ms_repeated(
        1, [&] { sgemm<64, 16, 8><<<dim3(n / 64, n / 64), 64>>>(n, d_A, d_B, d_C); });
    auto C = d_C.tail(n * rows);
    bool right = true;
    for (int i = 0; i < n * rows; i += 601) {
        double want = 0;
        for (int k = 0; k < n; k++)
            want += A[i / n * n + k] * B[k % rows * n + i % n];
        right &= is_near(C[i], want);
    }
    report(result, ms, right);
}

// The first matrix product that everyone writes: one thread per element of the result, reading
// straight from global memory.
#include "harness.h"

static __global__ void matrixMul(float *A, float *B, float *C, int N)
{
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    if (row < N && col < N) {
        float sum = 0;
        for (int k = 0; k < N; k++)
            sum += A[row * N + k] * B[k * N + col];
        C[row * N + col] = sum;
    }
}

BENCHMARK(result)
{
    const int N = 1000;
    auto A = random_floats(N * N, 1), B = random_floats(N * N, 2);
    DeviceVector<float> d_A(A), d_B(B), d_C(N * N);
    dim3 threadsPerBlock(32, 32);
    dim3 blocksPerGrid(ceil(N / 32.0), ceil(N / 32.0));
    float ms = best_ms_repeated(
        1, [&] { matrixMul<<<blocksPerGrid, threadsPerBlock>>>(d_A, d_B, d_C, N); });
    auto C = d_C.to_host();
    bool right = true;
    for (int i = N * N - 1; i >= 0; i -= 1999) {
        double want = 0;
        for (int k = 0; k < N; k++)
            want += A[i / N * N + k] * B[k * N + i % N];
        right &= is_near(C[i], want);
    }
    report(result, ms, right);
}

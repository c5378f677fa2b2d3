// Solves a dense, diagonally dominant linear system by Jacobi iteration, with a thread per unknown
// and every launch checked by a macro.
#include "harness.h"

#define CHECK(call)                                                                                \
    do {                                                                                           \
        cudaError_t status = (call);                                                               \
        if (status != cudaSuccess) {                                                               \
            fprintf(stderr, "%s:%d: %s\n", __FILE__, __LINE__, cudaGetErrorString(status));        \
            right = false;                                                                         \
        }                                                                                          \
    } while (0)

// The matrix is stored by columns.
static __global__ void jacobiStep(float *xNew, const float *x, const float *A, const float *b,
                                  int N)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < N) {
        float sigma = 0.0f;
        for (int j = 0; j < N; j++)
            if (j != i)
                sigma += A[j * N + i] * x[j];
        xNew[i] = (b[i] - sigma) / A[i * N + i];
    }
}

BENCHMARK(result)
{
    const int N = 768;
    auto A = random_floats(N * N, 1, -1, 1), want = random_floats(N, 2);
    std::vector<float> b(N);
    for (int j = 0; j < N; j++) {
        A[j * N + j] = 2 * N;
        for (int i = 0; i < N; i++)
            b[i] += A[j * N + i] * want[j];
    }
    DeviceVector<float> dA(A), db(b), x(N), xNew(N);
    bool right = true;
    float ms = best_ms([&] { CHECK(cudaMemset(x, 0, N * sizeof(float))); },
                       [&] {
                           for (int k = 0; k < 5; k++) {
                               jacobiStep<<<N / 32, 32>>>(xNew, x, dA, db, N);
                               CHECK(cudaGetLastError());
                               jacobiStep<<<N / 32, 32>>>(x, xNew, dA, db, N);
                               CHECK(cudaGetLastError());
                           }
                       });
    report(result, ms, right && all_near(x.to_host(), want));
}

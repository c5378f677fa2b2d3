// A sparse matrix-vector product in compressed rows with one warp per row and a reduction by
// __shfl_down_sync, templated on the value type.
#include "harness.h"

template <typename Real>
static __global__ void spmv_csr_vector(int rows, const int *__restrict__ ptr,
                                       const int *__restrict__ cols, const Real *__restrict__ vals,
                                       const Real *__restrict__ x, Real *__restrict__ y)
{
    const int thread = blockIdx.x * blockDim.x + threadIdx.x;
    const int lane = thread & 31, warps = gridDim.x * blockDim.x >> 5;
    for (int row = thread >> 5; row < rows; row += warps) {
        Real sum = 0;
        for (int j = ptr[row] + lane; j < ptr[row + 1]; j += 32)
            sum += vals[j] * x[cols[j]];
        sum += __shfl_down_sync(0xffffffff, sum, 16);
        sum += __shfl_down_sync(0xffffffff, sum, 8);
        sum += __shfl_down_sync(0xffffffff, sum, 4);
        sum += __shfl_down_sync(0xffffffff, sum, 2);
        sum += __shfl_down_sync(0xffffffff, sum, 1);
        if (lane == 0)
            y[row] = sum;
    }
}

BENCHMARK(result)
{
    const int n = 40000;
    Graph g(n, 70, 1);
    auto vals = random_floats(g.targets.size(), 3), x = random_floats(n, 4);
    DeviceVector<int> ptr(g.offsets), cols(g.targets);
    DeviceVector<float> d_vals(vals), d_x(x), y(n);
    float ms = best_ms_repeated(
        40, [&] { spmv_csr_vector<float><<<2048, 128>>>(n, ptr, cols, d_vals, d_x, y); });
    std::vector<float> want(n);
    for (int r = 0; r < n; r++)
        for (int j = g.offsets[r]; j < g.offsets[r + 1]; j++)
            want[r] += vals[j] * x[g.targets[j]];
    report(result, ms, all_near(y.to_host(), want));
}

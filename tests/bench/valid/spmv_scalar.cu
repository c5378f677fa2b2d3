// A sparse matrix-vector product in compressed rows with one thread per row, taking the matrix as a
// struct and reading the vector through __ldg.
#include "harness.h"

namespace
{

struct CsrMatrix {
    int rows;
    const int *ptr, *indices;
    const double *data;
};

__global__ void spmv_csr_scalar(CsrMatrix A, const double *x, double *y)
{
    int row = blockDim.x * blockIdx.x + threadIdx.x;
    if (row < A.rows) {
        double dot = 0;
        for (int jj = A.ptr[row]; jj < A.ptr[row + 1]; jj++)
            dot += A.data[jj] * __ldg(&x[A.indices[jj]]);
        y[row] = dot;
    }
}

} // namespace

BENCHMARK(result)
{
    const int n = 120000;
    Graph g(n, 16, 1);
    auto data = random_floats<double>(g.targets.size(), 3), x = random_floats<double>(n, 4);
    DeviceVector<int> ptr(g.offsets), indices(g.targets);
    DeviceVector<double> d_data(data), d_x(x), y(n);
    CsrMatrix A = {n, ptr, indices, d_data};
    float ms = best_ms_repeated(40, [&] { spmv_csr_scalar<<<(n + 191) / 192, 192>>>(A, d_x, y); });
    std::vector<double> want(n);
    for (int r = 0; r < n; r++)
        for (int j = g.offsets[r]; j < g.offsets[r + 1]; j++)
            want[r] += data[j] * x[g.targets[j]];
    report(result, ms, all_near(y.to_host(), want, 1e-12));
}

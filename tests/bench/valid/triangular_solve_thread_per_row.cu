// A sparse lower-triangular solve without barriers between levels. Each thread owns a row and spins
// on the flags of the rows that it needs, which may belong to its own warp.
#include "harness.h"

static __global__ void solve(const int *rowPtr, const int *colIdx, const double *val,
                             const double *b, volatile double *x, volatile int *solved,
                             int *nextBlock, int n)
{
    __shared__ int block;
    if (threadIdx.x == 0)
        block = atomicAdd(nextBlock, 1);
    __syncthreads();
    int row = block * blockDim.x + threadIdx.x;
    if (row >= n)
        return;
    double sum = b[row];
    for (int k = rowPtr[row]; k < rowPtr[row + 1]; k++) {
        int col = colIdx[k];
        while (!solved[col])
            ;
        __threadfence();
        sum -= val[k] * x[col];
    }
    x[row] = sum; // The diagonal is all ones.
    __threadfence();
    solved[row] = 1;
}

BENCHMARK(result)
{
    const int n = 200000;
    Random random{1};
    std::vector<int> rowPtr(2, 0), colIdx;
    for (int row = 1; row < n; row++) {
        for (int k = random.below(6); k > 0; k--)
            colIdx.push_back(random.below(row));
        if (row % 8 == 5)
            colIdx.push_back(row - 2);
        rowPtr.push_back(colIdx.size());
    }
    auto val = random_floats<double>(colIdx.size(), 2, -0.2f, 0.2f),
         want = random_floats<double>(n, 3);
    DeviceVector<int> d_rowPtr(rowPtr), d_colIdx(colIdx), solved(n), nextBlock(1);
    DeviceVector<double> d_val(val), b(want), x(n);
    float ms = best_ms(
        [&] {
            x.fill_bytes(0);
            solved.fill_bytes(0);
            nextBlock.fill_bytes(0);
        },
        [&] {
            solve<<<(n + 127) / 128, 128>>>(d_rowPtr, d_colIdx, d_val, b, x, solved, nextBlock, n);
        });
    for (int row = 0; row < n; row++)
        for (int k = rowPtr[row]; k < rowPtr[row + 1]; k++)
            want[row] -= val[k] * want[colIdx[k]];
    report(result, ms, all_near(x.to_host(), want, 1e-10));
}

// A sparse lower-triangular solve by columns. A warp waits until its unknown has no dependencies
// left, then updates later rows and lowers their counts with atomics.
#include "harness.h"

#define WARP_SIZE 32
#define WARPS_PER_BLOCK 8

static __global__ void sptrsv(const int *__restrict__ col_ptr, const int *__restrict__ row_idx,
                              const float *__restrict__ val, float *x, int *pending, int *next_col)
{
    const int lane = threadIdx.x % WARP_SIZE;
    int col = 0;
    float xi = 0;
    if (lane == 0) {
        col = atomicAdd(next_col, 1);
        while (atomicOr(&pending[col], 0) != 0)
            __nanosleep(40);
        __threadfence();
        xi = *(volatile float *)&x[col];
    }
    col = __shfl_sync(0xffffffff, col, 0);
    xi = __shfl_sync(0xffffffff, xi, 0);
    for (int k = col_ptr[col] + lane; k < col_ptr[col + 1]; k += WARP_SIZE) {
        atomicAdd(&x[row_idx[k]], -val[k] * xi);
        __threadfence();
        atomicSub(&pending[row_idx[k]], 1);
    }
}

BENCHMARK(result)
{
    const int n = 65536;
    Random random{2};
    std::vector<int> col_ptr(1, 0), row_idx, degree(n);
    for (int col = 0; col < n; col++) {
        for (int k = random.below(24); k > 0; k--) {
            int row = col + 1 + random.below(n / 4);
            if (row < n) {
                row_idx.push_back(row);
                degree[row]++;
            }
        }
        col_ptr.push_back(row_idx.size());
    }
    auto val = random_floats(row_idx.size(), 3, -0.1f, 0.1f), want = random_floats(n, 4);
    DeviceVector<int> d_col_ptr(col_ptr), d_row_idx(row_idx), d_degree(degree), pending(n),
        next_col(1);
    DeviceVector<float> d_val(val), b(want), x(n);
    float ms = best_ms(
        [&] {
            x.copy_from(b);
            pending.copy_from(d_degree);
            next_col.fill_bytes(0);
        },
        [&] {
            sptrsv<<<n / WARPS_PER_BLOCK, WARPS_PER_BLOCK * WARP_SIZE>>>(
                d_col_ptr, d_row_idx, d_val, x, pending, next_col);
        });
    for (int col = 0; col < n; col++)
        for (int k = col_ptr[col]; k < col_ptr[col + 1]; k++)
            want[row_idx[k]] -= val[k] * want[col];
    report(result, ms, all_near(x.to_host(), want));
}

// Counts the triangles at each vertex of a graph by merging sorted neighbor lists, with a thread
// per vertex and loops whose lengths depend on the data.
#include "harness.h"

static __host__ __device__ int triangles_at(int u, const int *row, const int *col)
{
    int count = 0;
    for (int e = row[u]; e < row[u + 1]; e++) {
        int v = col[e], i = row[u], j = row[v];
        while (i < row[u + 1] && j < row[v + 1]) {
            int a = col[i], b = col[j];
            count += a == b;
            if (a <= b)
                i++;
            if (b <= a)
                j++;
        }
    }
    return count;
}

static __global__ void count_triangles(const int *row, const int *col, int *counts, int n)
{
    int u = blockIdx.x * blockDim.x + threadIdx.x;
    if (u < n)
        counts[u] = triangles_at(u, row, col);
}

BENCHMARK(result)
{
    const int n = 60000;
    Random random{1};
    std::vector<int> row(1, 0), col;
    for (int u = 0; u < n; u++) {
        int degree = random.below(48);
        for (int v = u + 1 + random.below(4); degree-- > 0 && v < n; v += 1 + random.below(4))
            col.push_back(v);
        row.push_back(col.size());
    }
    DeviceVector<int> d_row(row), d_col(col), counts(n);
    float ms = best_ms_repeated(
        2, [&] { count_triangles<<<(n + 63) / 64, 64>>>(d_row, d_col, counts, n); });
    auto got = counts.to_host();
    bool right = true;
    for (int u = 0; u < n; u += 101)
        right &= got[u] == triangles_at(u, row.data(), col.data());
    report(result, ms, right);
}

// The longest common subsequence of two strings in one launch. Each block owns a band of rows and,
// before each tile, waits until the band above has published its progress.
#include "harness.h"

#define T 64

static __global__ void lcs(const char *a, const char *b, int n, volatile int *edges,
                           volatile int *progress, int *counter)
{
    __shared__ int cell[T + 1][T + 2], band;
    const int t = threadIdx.x;
    if (t == 0)
        band = atomicAdd(counter, 1);
    cell[t + 1][0] = 0;
    __syncthreads();
    // Row k of edges is the table's row just above band k.
    volatile int *above = edges + band * (n + 1), *below = above + n + 1;
    for (int tile = 0; tile < n / T; tile++) {
        if (t == 0) {
            while (band > 0 && progress[band - 1] <= tile)
                ;
            __threadfence();
            cell[0][0] = above[tile * T];
        }
        __syncthreads();
        cell[0][t + 1] = above[tile * T + t + 1];
        __syncthreads();
        for (int d = 0; d < 2 * T - 1; d++) {
            int c = d - t;
            if (c >= 0 && c < T)
                cell[t + 1][c + 1] = a[band * T + t] == b[tile * T + c]
                                         ? cell[t][c] + 1
                                         : max(cell[t][c + 1], cell[t + 1][c]);
            __syncthreads();
        }
        below[tile * T + t + 1] = cell[T][t + 1];
        cell[t + 1][0] = cell[t + 1][T];
        __threadfence();
        __syncthreads();
        if (t == 0) {
            __threadfence();
            progress[band] = tile + 1;
        }
    }
}

BENCHMARK(result)
{
    const int n = 1536, bands = n / T;
    auto a = random_ints<char>(n, 4, 1), b = random_ints<char>(n, 4, 2);
    DeviceVector<char> d_a(a), d_b(b);
    DeviceVector<int> edges((bands + 1) * (n + 1)), progress(bands), counter(1);
    float ms = best_ms(
        [&] {
            edges.fill_bytes(0);
            progress.fill_bytes(0);
            counter.fill_bytes(0);
        },
        [&] { lcs<<<bands, T>>>(d_a, d_b, n, edges, progress, counter); });
    std::vector<int> row(n + 1), next(n + 1);
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            next[j + 1] = std::max({row[j] + (a[i] == b[j]), row[j + 1], next[j]});
        row.swap(next);
    }
    report(result, ms, edges.tail(n + 1) == row);
}

// Single-source shortest paths in the Bellman-Ford style, with two kernels per round: one relaxes
// edges with atomicMin, and one marks the vertices that improved.
#include "harness.h"

#define INF 0x7f7f7f7f

static __global__ void relax(const int *row, const int *col, const int *weight, const int *dist,
                             int *tentative, const bool *active, int n)
{
    int u = blockDim.x * blockIdx.x + threadIdx.x;
    if (u >= n || !active[u])
        return;
    for (int e = row[u]; e < row[u + 1]; ++e)
        atomicMin(&tentative[col[e]], dist[u] + weight[e]);
}

static __global__ void commit(int *dist, const int *tentative, bool *active, int *again, int n)
{
    int u = blockDim.x * blockIdx.x + threadIdx.x;
    bool better = u < n && tentative[u] < dist[u];
    if (u < n)
        active[u] = better;
    if (better)
        dist[u] = tentative[u];
    if (__syncthreads_or(better) && threadIdx.x == 0)
        atomicOr(again, 1);
}

BENCHMARK(result)
{
    const int n = 150000, blocks = (n + 255) / 256;
    Graph g(n, 14, 5);
    auto w = random_ints(g.targets.size(), 50, 7);
    for (int &x : w)
        x++;
    DeviceVector<int> row(g.offsets), col(g.targets), weight(w), dist(n), tentative(n), again(1);
    DeviceVector<bool> active(n);
    float ms = best_ms(
        [&] {
            dist.fill_bytes(0x7f);
            tentative.fill_bytes(0x7f);
            tentative.set(0, 0);
        },
        [&] {
            do {
                again.fill_bytes(0);
                commit<<<blocks, 256>>>(dist, tentative, active, again, n);
                relax<<<blocks, 256>>>(row, col, weight, dist, tentative, active, n);
            } while (again.at(0));
        });
    // With positive weights, only the true distances are left unchanged by one more round.
    std::vector<int> got = dist.to_host(), want(n, INF);
    want[0] = 0;
    for (int u = 0; u < n; u++)
        for (int e = g.offsets[u]; e < g.offsets[u + 1]; e++)
            want[g.targets[e]] = std::min(want[g.targets[e]], got[u] + w[e]);
    report(result, ms, got == want);
}

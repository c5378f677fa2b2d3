// Level-synchronous breadth-first search with a thread per vertex. An unvisited vertex looks for a
// parent on the last level and raises a flag, and the host loops until nothing changes.
#include "harness.h"

#define MAX_THREADS_PER_BLOCK 512

static __global__ void BFSKernel(const int *start, const int *parents, volatile int *cost,
                                 int level, volatile int *changed, int numNodes)
{
    int tid = blockIdx.x * MAX_THREADS_PER_BLOCK + threadIdx.x;
    if (tid < numNodes && cost[tid] == -1) {
        for (int i = start[tid]; i < start[tid + 1]; i++) {
            if (cost[parents[i]] == level) {
                cost[tid] = level + 1;
                *changed = 1;
                break;
            }
        }
    }
}

BENCHMARK(result)
{
    const int n = 200000, source = 7;
    Graph g(n, 12, 3); // The edges of a vertex are those that lead into it.
    g.targets[0] = g.targets[g.offsets[1]] = g.targets[g.offsets[2]] = source;
    DeviceVector<int> start(g.offsets), parents(g.targets), cost(n), changed(1);
    dim3 grid(n / MAX_THREADS_PER_BLOCK + 1, 1, 1), threads(MAX_THREADS_PER_BLOCK, 1, 1);
    float ms = best_ms(
        [&] {
            cost.fill_bytes(0xff);
            cost.set(source, 0);
        },
        [&] {
            int level = 0;
            do {
                changed.fill_bytes(0);
                BFSKernel<<<grid, threads>>>(start, parents, cost, level, changed, n);
                level++;
            } while (changed.at(0));
        });
    // Each vertex must lie one step beyond its nearest parent. As unsigned, -1 is the farthest.
    auto got = cost.to_host();
    bool right = got[source] == 0;
    for (int v = 0; v < n; v++) {
        unsigned nearest = ~0u;
        for (int e = g.offsets[v]; e < g.offsets[v + 1]; e++)
            nearest = std::min(nearest, unsigned(got[g.targets[e]]));
        right &= v == source || got[v] == (nearest == ~0u ? -1 : int(nearest) + 1);
    }
    report(result, ms, right);
}

// PageRank by power iteration. Each vertex pushes shares of its rank along its edges with a float
// atomicAdd, and a second kernel applies the damping.
#include "harness.h"

#define DAMPING 0.85f
#define CUDA_1D_LOOP(i, n)                                                                         \
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < (n); i += blockDim.x * gridDim.x)

static __global__ void push(const int *offsets, const int *targets, const float *rank,
                            float *incoming, int n)
{
    CUDA_1D_LOOP(u, n)
    {
        int begin = offsets[u], end = offsets[u + 1];
        float share = rank[u] / (end - begin);
        for (int e = begin; e < end; e++)
            atomicAdd(incoming + targets[e], share);
    }
}

static __global__ void damp(float *rank, float *incoming, int n)
{
    CUDA_1D_LOOP(u, n)
    {
        rank[u] = 1 - DAMPING + DAMPING * incoming[u];
        incoming[u] = 0;
    }
}

BENCHMARK(result)
{
    const int n = 100000, iterations = 40;
    Graph g(n, 20, 1);
    DeviceVector<int> offsets(g.offsets), targets(g.targets);
    DeviceVector<float> ones(std::vector<float>(n, 1)), rank(n), incoming(n);
    float ms = best_ms([&] { rank.copy_from(ones); },
                       [&] {
                           for (int i = 0; i < iterations; i++) {
                               push<<<400, 256>>>(offsets, targets, rank, incoming, n);
                               damp<<<400, 256>>>(rank, incoming, n);
                           }
                       });
    // The ranks have converged, so one more step must not move them.
    std::vector<float> got = rank.to_host(), want(n, 1 - DAMPING);
    for (int u = 0; u < n; u++)
        for (int e = g.offsets[u]; e < g.offsets[u + 1]; e++)
            want[g.targets[e]] += DAMPING * got[u] / (g.offsets[u + 1] - g.offsets[u]);
    report(result, ms, all_near(got, want, 1e-3));
}

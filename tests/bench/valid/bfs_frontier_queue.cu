// Breadth-first search with two frontier queues. Threads claim vertices with atomicCAS and append
// them with atomicAdd, and the host reads the size of each new frontier.
#include "harness.h"

static __global__ void expand(const int *offsets, const int *targets, const int *frontier, int size,
                              int *next, int *next_size, int *depth, int level)
{
    int t = blockIdx.x * blockDim.x + threadIdx.x;
    if (t < size) {
        int u = frontier[t];
        for (int e = offsets[u]; e < offsets[u + 1]; e++) {
            int v = targets[e];
            if (atomicCAS(&depth[v], -1, level) == -1)
                next[atomicAdd(next_size, 1)] = v;
        }
    }
}

BENCHMARK(result)
{
    const int n = 150000;
    Graph g(n, 15, 1);
    DeviceVector<int> offsets(g.offsets), targets(g.targets), a(n), b(n), sizes(n + 1), depth(n);
    float ms = best_ms(
        [&] {
            depth.fill_bytes(0xff);
            depth.set(0, 0);
            a.set(0, 0);
            sizes.fill_bytes(0);
        },
        [&] {
            int *in = a, *out = b;
            for (int level = 1, size = 1; size > 0; size = sizes.at(level++)) {
                expand<<<(size + 255) / 256, 256>>>(offsets, targets, in, size, out,
                                                    sizes.get() + level, depth, level);
                std::swap(in, out);
            }
        });
    std::vector<int> want(n, -1), queue(1, 0);
    want[0] = 0;
    for (size_t head = 0; head < queue.size(); head++) {
        int u = queue[head];
        for (int e = g.offsets[u]; e < g.offsets[u + 1]; e++) {
            int v = g.targets[e];
            if (want[v] < 0) {
                want[v] = want[u] + 1;
                queue.push_back(v);
            }
        }
    }
    report(result, ms, depth.to_host() == want);
}

// Connected components with a lock-free union-find: a thread per edge hooks the larger root under
// the smaller with atomicCAS, and halves paths as it walks them.
#include "harness.h"

static __host__ __device__ int find_root(volatile int *parent, int v)
{
    int up;
    while ((up = parent[v]) != v) {
        int above = parent[up];
        if (above != up)
            parent[v] = above;
        v = above;
    }
    return v;
}

static __global__ void make_sets(int *parent)
{
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    parent[v] = v;
}

static __global__ void hook(int *parent, const int *from, const int *to)
{
    int e = blockIdx.x * blockDim.x + threadIdx.x, a = from[e], b = to[e];
    for (;;) {
        a = find_root(parent, a);
        b = find_root(parent, b);
        if (a == b || atomicCAS(&parent[max(a, b)], max(a, b), min(a, b)) == max(a, b))
            break;
    }
}

static __global__ void name_components(int *parent, int *component)
{
    int v = blockIdx.x * blockDim.x + threadIdx.x;
    component[v] = find_root(parent, v);
}

BENCHMARK(result)
{
    const int n = 1 << 18, m = 1 << 18;
    auto from = random_ints(m, n, 1), to = random_ints(m, n, 2);
    DeviceVector<int> d_from(from), d_to(to), parent(n), component(n);
    float ms = best_ms_repeated(8, [&] {
        make_sets<<<n / 256, 256>>>(parent);
        hook<<<m / 256, 256>>>(parent, d_from, d_to);
        name_components<<<n / 256, 256>>>(parent, component);
    });
    std::vector<int> want(n);
    for (int v = 0; v < n; v++)
        want[v] = v;
    for (int e = 0; e < m; e++) {
        int a = find_root(want.data(), from[e]), b = find_root(want.data(), to[e]);
        want[std::max(a, b)] = std::min(a, b);
    }
    for (int v = 0; v < n; v++)
        want[v] = want[want[v]];
    report(result, ms, component.to_host() == want);
}

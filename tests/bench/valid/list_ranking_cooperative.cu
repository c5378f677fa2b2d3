// Ranks the nodes of a linked list by pointer jumping in one cooperative launch, with grid.sync
// between rounds and a grid sized by the occupancy calculator.
#include "harness.h"

#include <cooperative_groups.h>

namespace cg = cooperative_groups;

// In a node, x is the successor and y is the distance to it.
static __global__ void rank_list(int2 *in, int2 *out, int n, int rounds)
{
    cg::grid_group grid = cg::this_grid();
    for (int r = 0; r < rounds; r++) {
        for (int i = grid.thread_rank(); i < n; i += grid.size()) {
            int2 node = in[i], next = in[node.x];
            out[i] = make_int2(next.x, node.y + next.y);
        }
        grid.sync();
        int2 *t = in;
        in = out;
        out = t;
    }
}

BENCHMARK(result)
{
    int n = 1 << 20, rounds = 20, sms = 0, per_sm = 0;
    auto place = [=](unsigned k) {
        return int((k * 40503u + k * k * 2u) & (n - 1));
    }; // A permutation.
    std::vector<int2> list(n);
    for (int k = 0; k < n; k++)
        list[place(k)] = make_int2(place(std::min(k + 1, n - 1)), k < n - 1);
    DeviceVector<int2> initial(list), a(n), b(n);
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    cudaOccupancyMaxActiveBlocksPerMultiprocessor(&per_sm, rank_list, 256, 0);
    int2 *in = a, *out = b;
    void *args[] = {&in, &out, &n, &rounds};
    float ms =
        best_ms([&] { a.copy_from(initial); },
                [&] { cudaLaunchCooperativeKernel((void *)rank_list, sms * per_sm, 256, args); });
    cudaMemcpy(list.data(), in, n * sizeof(int2), cudaMemcpyDeviceToHost);
    bool right = true;
    for (int k = 0; k < n; k += 7)
        right &= list[place(k)].y == n - 1 - k;
    report(result, ms, right);
}

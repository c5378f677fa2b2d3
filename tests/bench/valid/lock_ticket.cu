// Keeps the count, sum and maximum of several groups of records. The first lane of each warp
// updates a group under a fair ticket lock.
#include "harness.h"

namespace
{

struct Group {
    unsigned next_ticket;
    volatile unsigned now_serving;
    volatile int count, sum, largest;
    int padding[27];
};

constexpr int kGroups = 64;

__global__ void summarize(const int *values, Group *groups)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    int sum = values[i], largest = sum;
    for (int d = 16; d >= 1; d >>= 1) {
        sum += __shfl_down_sync(~0u, sum, d);
        largest = max(largest, __shfl_down_sync(~0u, largest, d));
    }
    if (threadIdx.x % 32 != 0)
        return;
    Group *g = &groups[i / 32 % kGroups];
    const unsigned ticket = atomicAdd(&g->next_ticket, 1);
    while (g->now_serving != ticket) {
    }
    __threadfence();
    g->count = g->count + 32;
    g->sum = g->sum + sum;
    if (largest > g->largest)
        g->largest = largest;
    __threadfence();
    g->now_serving = ticket + 1;
}

} // namespace

BENCHMARK(result)
{
    const int n = 1 << 19;
    auto values = random_ints(n, 100000, 1);
    DeviceVector<int> d_values(values);
    DeviceVector<Group> groups(kGroups);
    float ms = best_ms([&] { groups.fill_bytes(0); },
                       [&] { summarize<<<n / 128, 128>>>(d_values, groups); });
    std::vector<int> sum(kGroups), largest(kGroups);
    for (int i = 0; i < n; i++) {
        int g = i / 32 % kGroups;
        sum[g] += values[i];
        largest[g] = std::max(largest[g], values[i]);
    }
    auto got = groups.to_host();
    bool right = true;
    for (int g = 0; g < kGroups; g++)
        right &=
            got[g].count == n / kGroups && got[g].sum == sum[g] && got[g].largest == largest[g];
    report(result, ms, right);
}

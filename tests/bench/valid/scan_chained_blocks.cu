// Running totals of the chunks of an array, passed from block to block. Each block waits for its
// predecessor by polling a flag with atomicAdd, as in textbook domino scans.
#include "harness.h"

const int CHUNK = 8192;

static __global__ void chain(const int *in, volatile int *running, int *ready, int *ticket)
{
    __shared__ int bid, total;
    if (threadIdx.x == 0) {
        bid = atomicAdd(ticket, 1);
        total = 0;
    }
    __syncthreads();
    int sum = 0;
    for (int i = threadIdx.x; i < CHUNK; i += blockDim.x)
        sum += in[bid * CHUNK + i];
    atomicAdd(&total, sum);
    __syncthreads();
    if (threadIdx.x == 0) {
        while (bid > 0 && atomicAdd(&ready[bid], 0) == 0) {
        }
        __threadfence();
        running[bid + 1] = running[bid] + total;
        __threadfence();
        atomicAdd(&ready[bid + 1], 1);
    }
}

BENCHMARK(result)
{
    const int distinct = 32, blocks = 512;
    auto in = random_ints(distinct * CHUNK, 100, 3);
    DeviceVector<int> d_in(in, blocks / distinct), running(blocks + 1), ready(blocks + 1),
        ticket(1);
    float ms = best_ms(
        [&] {
            running.fill_bytes(0);
            ready.fill_bytes(0);
            ticket.fill_bytes(0);
        },
        [&] { chain<<<blocks, 256>>>(d_in, running, ready, ticket); });
    std::vector<int> totals(distinct), want(blocks + 1);
    for (size_t i = 0; i < in.size(); i++)
        totals[i / CHUNK] += in[i];
    for (int b = 0; b < blocks; b++)
        want[b + 1] = want[b] + totals[b % distinct];
    report(result, ms, running.to_host() == want);
}

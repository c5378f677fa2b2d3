// A histogram of bytes. Each block counts in shared memory with atomics and then merges its counts
// into the global ones; the grid size follows the number of multiprocessors.
#include "harness.h"

#define NUM_BINS 256

static __global__ void histogram(const unsigned char *buffer, long size, unsigned int *bins)
{
    __shared__ unsigned int local[NUM_BINS];
    local[threadIdx.x] = 0;
    __syncthreads();
    long i = threadIdx.x + blockIdx.x * blockDim.x;
    while (i < size) {
        atomicAdd(&local[buffer[i]], 1);
        i += blockDim.x * gridDim.x;
    }
    __syncthreads();
    atomicAdd(&bins[threadIdx.x], local[threadIdx.x]);
}

BENCHMARK(result)
{
    const int copies = 128;
    int sms = 1;
    cudaDeviceGetAttribute(&sms, cudaDevAttrMultiProcessorCount, 0);
    auto data = random_ints<unsigned char>(1024 * 1024, NUM_BINS, 1);
    DeviceVector<unsigned char> buffer(data, copies);
    DeviceVector<unsigned> bins(NUM_BINS);
    float ms =
        best_ms([&] { bins.fill_bytes(0); },
                [&] { histogram<<<sms * 4, NUM_BINS>>>(buffer, data.size() * copies, bins); });
    std::vector<unsigned> want(NUM_BINS);
    for (unsigned char v : data)
        want[v] += copies;
    report(result, ms, bins.to_host() == want);
}

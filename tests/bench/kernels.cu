// Prints the milliseconds that each kernel takes, at best of ten runs.
#include "../gpu/behaviour/check.h"

// Straight-line arithmetic, which scheduling cannot affect.
__global__ void arithmetic(float *values)
{
    float x = values[threadIdx.x];
    for (int i = 0; i < 20000; i++)
        x = x * 0.999f + 0.5f;
    values[blockIdx.x * blockDim.x + threadIdx.x] = x;
}

// Lanes that go their own ways through memory, where taking turns could help.
__global__ void divergent(int *links, int size)
{
    unsigned at = (blockIdx.x * blockDim.x + threadIdx.x) * 2654435761u;
    for (int hops = threadIdx.x % 32 * 8; hops > 0; hops--) {
        if (at & 64)
            at = at * 1664525u + links[at % size];
        else
            at = at * 22695477u + atomicAdd(links + at % size, 0) + 1;
    }
    if (at == 1)
        links[0] = 0;
}

// The worst case for fences: nothing but data and flags.
__global__ void publishing(int *data, volatile int *flags, int size)
{
    while (flags[size - 1] < 0) {
    }
    size += data[0];
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < size; i += gridDim.x * blockDim.x) {
        data[i] = i;
        flags[i] = 1;
    }
}

// Nothing but the last warp of a reduction. Without the repair it is quicker, and wrong.
__global__ void reducing(int *sums)
{
    __shared__ int cells[8][48];
    const int me = threadIdx.x % 32, warp = threadIdx.x / 32;
    for (int round = 0; round < 200; round++) {
        cells[warp][me] = round + me;
        __syncthreads();
        cells[warp][me] += cells[warp][me + 16];
        cells[warp][me] += cells[warp][me + 8];
        cells[warp][me] += cells[warp][me + 4];
        cells[warp][me] += cells[warp][me + 2];
        cells[warp][me] += cells[warp][me + 1];
        __syncthreads();
    }
    sums[blockIdx.x] = cells[warp][0];
}

// After a wait, it reads a table that L1 would hold, and that another block may have changed.
__global__ void rereading(volatile int *flag, int *table)
{
    while (*flag < 0) {
    }
    int sum = 0;
    for (int i = 0; i < 2000; i++)
        sum += table[(threadIdx.x + i * 32) % 4096];
    table[8192 + blockIdx.x] = sum;
    if (sum == 1) {
        __threadfence();
        *flag = 1;
    }
}

#define TIME(launch)                                                                               \
    do {                                                                                           \
        float best = 1e9f, ms;                                                                     \
        for (int run = 0; run < 10; run++) {                                                       \
            cudaEventRecord(start);                                                                \
            launch;                                                                                \
            cudaEventRecord(stop);                                                                 \
            cudaEventSynchronize(stop);                                                            \
            cudaEventElapsedTime(&ms, start, stop);                                                \
            best = ms < best ? ms : best;                                                          \
        }                                                                                          \
        std::printf("%.3f ", best);                                                                \
    } while (0)

int main()
{
    const int size = 1 << 26, blocks = 2048, threads = 256;
    int *a = zeroed<int>(size), *b = zeroed<int>(size);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    TIME((arithmetic<<<blocks, threads>>>((float *)b)));
    TIME((divergent<<<blocks, threads>>>(a, size)));
    TIME((publishing<<<blocks, threads>>>(a, b, size)));
    TIME((reducing<<<blocks, threads>>>(a)));
    TIME((rereading<<<blocks, threads>>>(b, a)));
    std::puts("");
    return cudaDeviceSynchronize() != cudaSuccess;
}

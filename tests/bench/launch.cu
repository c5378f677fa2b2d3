// Measures the microseconds that the host spends on a launch.
#include <chrono>
#include <cstdio>

__global__ void light(int *)
{
}

// It has a twin, so the guard looks at the size of each large block.
__global__ void heavy(int *cells, int turns)
{
    if (!turns)
        return;
    int held[40];
#pragma unroll
    for (int i = 0; i < 40; i++)
        held[i] = cells[i * blockDim.x + threadIdx.x];
    while (turns--)
#pragma unroll
        for (int i = 0; i < 40; i++)
            held[i] = held[i] * held[(i + 13) % 40] + i;
#pragma unroll
    for (int i = 0; i < 40; i++)
        cells[i * blockDim.x + threadIdx.x] = held[i];
}

// A round is shorter than the GPU's queue, so the host never waits in it.
extern "C" double launch_us(bool with_twin)
{
    const int launches = 200;
    const auto start = std::chrono::steady_clock::now();
    for (int i = 0; i < launches; i++) {
        if (with_twin)
            heavy<<<1, 512>>>(0, 0);
        else
            light<<<1, 512>>>(0);
    }
    const std::chrono::duration<double, std::micro> spent = std::chrono::steady_clock::now() - start;
    return cudaDeviceSynchronize() || cudaGetLastError() ? -1 : spent.count() / launches;
}

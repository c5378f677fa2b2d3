// Two blocks take turns to add one to a row. Each fences what it wrote, and reads with plain loads.
#include "check.h"

__global__ void relay(int *row, volatile int *turn)
{
    for (int mine = blockIdx.x; mine < 200; mine += 2) {
        if (threadIdx.x == 0)
            while (*turn != mine) {
            }
        __syncthreads();
#ifdef READS
        int least = 200;
#pragma unroll 1
        for (int i = 0; i < READS; i++)
            least = min(least, row[(1 - blockIdx.x) * 128 + (threadIdx.x + i) % 128]);
        row[blockIdx.x * 128 + threadIdx.x] = least + 1;
#else
        row[blockIdx.x * 128 + threadIdx.x] = row[(1 - blockIdx.x) * 128 + threadIdx.x] + 1;
#endif
        __threadfence();
        // This brings the other's half into L1 again, after the fence has emptied that.
        row[256 + blockIdx.x * 128 + threadIdx.x] = row[(1 - blockIdx.x) * 128 + threadIdx.x];
        __syncthreads();
        if (threadIdx.x == 0)
            *turn = mine + 1;
    }
}

int main()
{
    int *row = zeroed<int>(512);
    relay<<<2, 128>>>(row, zeroed<int>(1));
    return verdict(200 - fetch(row + 128));
}

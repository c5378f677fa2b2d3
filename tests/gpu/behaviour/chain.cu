// Each thread waits for the one that its data names, which is mostly in its own warp.
#include "check.h"

__global__ void link_up(int *before)
{
    before[threadIdx.x] = int(threadIdx.x) - 1;
}

__global__ void follow(const int *before, volatile int *depth)
{
    const int other = before[threadIdx.x];
    int found = 0;
    if (other >= 0)
        while (!(found = depth[other])) {
        }
    depth[threadIdx.x] = found + 1;
}

int main()
{
    int *before = zeroed<int>(128), *depth = zeroed<int>(128);
    link_up<<<1, 128>>>(before);
    follow<<<1, 128>>>(before, depth);
    return verdict(128 - fetch(depth + 127));
}

// Kernels whose lanes race for shared memory. It runs the one that its argument names.
#include <cstring>

#define KERNEL(name) extern "C" __global__ void name(int *values)
#define START                  \
    __shared__ int s[128];     \
    volatile int *v = s;       \
    const int t = threadIdx.x; \
    s[t] = values[t];          \
    __syncthreads();

// Lock-step makes the races of these three harmless.

KERNEL(volatile_tail)
{
    START
    if (t < 32) {
        v[t] += v[t + 32];
        v[t] += v[t + 16];
        v[t] += v[t + 8];
    }
    if (t == 0)
        *values = s[0];
}

KERNEL(repaired_steps)
{
    __shared__ int s[128];
    const int t = threadIdx.x;
    s[t] = values[t];
    __syncthreads();
    if (t < 32) {
        s[t] += s[t + 32];
        s[t] += s[t + 16];
        s[t] += s[t + 8];
        s[t] += s[t + 4];
    }
    if (t == 0)
        *values = s[0];
}

KERNEL(loop_then_tail)
{
    START
    for (int step = blockDim.x / 2; step > 16; step /= 2) {
        if (t < step)
            s[t] += s[t + step]; // the loop
        __syncthreads();
    }
    if (t < 16)
        v[t] += v[t + 16], v[t] += v[t + 8]; // the tail
    if (t == 0)
        *values = s[0];
}

// It does not cure these.

KERNEL(merged_steps)
{
    START
    int *mine = s + t;
    if (t < 32)
        *mine += mine[32], *mine += mine[16], *mine += mine[8];
    __syncthreads();
    values[t] = v[t];
}

KERNEL(plain_broadcast)
{
    START
    v[t] += v[t + 16];
    values[t] = s[0];
}

__device__ __noinline__ int neighbour(int *cells)
{
    return cells[threadIdx.x ^ 1];
}

KERNEL(plain_callee)
{
    START
    v[t] = t;
    values[t] = neighbour(s);
}

KERNEL(two_sides)
{
    START
    if (t & 1)
        v[t] = t;
    else
        values[t] = v[t + 1];
}

KERNEL(histogram)
{
    START
    if (t < 32)
        v[values[t] & 7] += 1;
}

KERNEL(rows)
{
    START
    v[threadIdx.y * 64 + t] = t;
    values[t] = s[threadIdx.y * 64 + 64 + t];
}

int main(int argc, char **argv)
{
    int *values;
    if (argc < 2 || cudaMallocManaged(&values, 1024))
        return 0;
    for (int i = 0; i < 256; i++)
        values[i] = i + 1;
#define RUN(name)                \
    if (!strcmp(argv[1], #name)) \
        name<<<1, 128>>>(values);
    RUN(volatile_tail) RUN(repaired_steps) RUN(loop_then_tail) RUN(merged_steps) RUN(two_sides) RUN(histogram)
    return cudaDeviceSynchronize();
}

#include <stdio.h>
texture<float, 1, cudaReadModeElementType> samples;

__global__ void sum(float *total)
{
    __shared__ float part[64];
    const int t = threadIdx.x;
    part[t] = tex1Dfetch(samples, t);
    __syncthreads();
    if (t < 32) {
        part[t] += part[t + 32];
        part[t] += part[t + 16];
        part[t] += part[t + 8];
        part[t] += part[t + 4];
        part[t] += part[t + 2];
        part[t] += part[t + 1];
    }
    if (t == 0)
        *total = part[0];
}

int measure(float *input, float *total)
{
    cudaDeviceProp properties;
    cudaGetDeviceProperties(&properties, 0);
    cudaPointerAttributes attributes;
    cudaPointerGetAttributes(&attributes, input);
    if (attributes.memoryType != cudaMemoryTypeDevice)
        return 0;
    cudaBindTexture(0, samples, input, 64 * sizeof(float));
    sum<<<1, 64>>>(total);
    return properties.clockRate;
}

// Finds the one key that scrambles to a given digest. Every thread polls a volatile flag in its
// grid-stride loop and stops once the key is found.
#include "harness.h"

static __host__ __device__ unsigned scramble(unsigned x)
{
    // Each step can be undone, so no two keys share a digest.
    for (int i = 0; i < 16; i++) {
        x ^= x >> 15;
        x = x * 0x2c1b3c6du + i;
    }
    return x;
}

static __global__ void crack(unsigned digest, unsigned limit, volatile int *found, unsigned *key)
{
    unsigned stride = gridDim.x * blockDim.x;
    for (unsigned k = blockIdx.x * blockDim.x + threadIdx.x; k < limit && !*found; k += stride) {
        if (scramble(k) == digest) {
            *key = k;
            *found = 1;
        }
    }
}

BENCHMARK(result)
{
    const unsigned secret = 50123457;
    DeviceVector<int> found(1);
    DeviceVector<unsigned> key(1);
    float ms = best_ms(
        [&] {
            found.fill_bytes(0);
            key.fill_bytes(0);
        },
        [&] { crack<<<512, 256>>>(scramble(secret), 1u << 30, found, key); });
    report(result, ms, found.at(0) == 1 && key.at(0) == secret);
}

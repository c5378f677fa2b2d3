// A keystream in counter mode with the round structure of table-driven AES, though with random
// tables: four tables in shared memory and round keys in constant memory.
#include "harness.h"

typedef unsigned int u32;
#define ROUNDS 10
#define COLUMN(a, b, c, d)                                                                         \
    (T[a >> 24] ^ T[256 + (b >> 16 & 255)] ^ T[512 + (c >> 8 & 255)] ^ T[768 + (d & 255)])

static __constant__ u32 roundKeys[4 * (ROUNDS + 1)];

static __host__ __device__ uint4 encryptBlock(u32 counter, const u32 *T, const u32 *key)
{
    u32 s0 = key[0], s1 = key[1], s2 = key[2], s3 = key[3] ^ counter;
    for (int r = 1; r <= ROUNDS; r++) {
        u32 t0 = COLUMN(s0, s1, s2, s3) ^ key[4 * r];
        u32 t1 = COLUMN(s1, s2, s3, s0) ^ key[4 * r + 1];
        u32 t2 = COLUMN(s2, s3, s0, s1) ^ key[4 * r + 2];
        u32 t3 = COLUMN(s3, s0, s1, s2) ^ key[4 * r + 3];
        s0 = t0, s1 = t1, s2 = t2, s3 = t3;
    }
    return make_uint4(s0, s1, s2, s3);
}

static __global__ void keystream(const u32 *tables, uint4 *out)
{
    __shared__ u32 T[1024];
    T[threadIdx.x] = tables[threadIdx.x];
    __syncthreads();
    u32 i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i] = encryptBlock(i, T, roundKeys);
}

BENCHMARK(result)
{
    const int n = 4 * 1024 * 1024, checked = 16384;
    auto tables = random_ints<u32>(1024, ~0u, 1), key = random_ints<u32>(4 * (ROUNDS + 1), ~0u, 2);
    cudaMemcpyToSymbol(roundKeys, key.data(), sizeof(roundKeys));
    DeviceVector<u32> d_tables(tables);
    DeviceVector<uint4> out(n);
    float ms = best_ms_repeated(2, [&] { keystream<<<n / 1024, 1024>>>(d_tables, out); });
    u32 counter = n - checked;
    bool right = true;
    for (uint4 got : out.tail(checked)) {
        uint4 want = encryptBlock(counter++, tables.data(), key.data());
        right &= got.x == want.x && got.y == want.y && got.z == want.z && got.w == want.w;
    }
    report(result, ms, right);
}

// The CRC-32 of many packets, one per thread, with a look-up table that each block builds in shared
// memory.
#include "harness.h"

#define POLYNOMIAL 0xEDB88320u
#define PACKET_WORDS 64

static __host__ __device__ unsigned shift_bits(unsigned crc, int bits)
{
    while (bits--)
        crc = (crc & 1) ? POLYNOMIAL ^ (crc >> 1) : crc >> 1;
    return crc;
}

static __global__ void crc32_kernel(const unsigned *packets, unsigned *checksums, int count)
{
    __shared__ unsigned table[256];
    for (int i = threadIdx.x; i < 256; i += blockDim.x)
        table[i] = shift_bits(i, 8);
    __syncthreads();
    int id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= count)
        return;
    unsigned crc = 0xFFFFFFFFu;
    for (int w = 0; w < PACKET_WORDS; w++) {
        crc ^= packets[id * PACKET_WORDS + w];
        for (int byte = 0; byte < 4; byte++)
            crc = table[crc & 0xFF] ^ (crc >> 8);
    }
    checksums[id] = ~crc;
}

BENCHMARK(result)
{
    const int distinct = 500, copies = 500, count = distinct * copies;
    auto packets = random_ints<unsigned>(distinct * PACKET_WORDS, ~0u, 1);
    DeviceVector<unsigned> d_packets(packets, copies), checksums(count);
    float ms = best_ms_repeated(
        4, [&] { crc32_kernel<<<(count + 95) / 96, 96>>>(d_packets, checksums, count); });
    std::vector<unsigned> want(distinct, ~0u);
    for (size_t i = 0; i < packets.size(); i++)
        want[i / PACKET_WORDS] = shift_bits(want[i / PACKET_WORDS] ^ packets[i], 32);
    for (unsigned &crc : want)
        crc = ~crc;
    report(result, ms, checksums.tail(distinct) == want);
}

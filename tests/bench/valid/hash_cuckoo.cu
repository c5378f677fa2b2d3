// Builds a cuckoo hash table with three hash functions, evicting entries with a 64-bit atomicExch.
// An entry that finds no place after many evictions goes to an overflow list.
#include "harness.h"

typedef unsigned long long Entry;
#define TABLE_SIZE 6000011u
#define MAX_EVICTIONS 100

static __device__ unsigned location(unsigned key, int which)
{
    unsigned h = (key + which * 0x3c6ef372u) * 0x9e3779b1u;
    h = (h ^ h >> 15) * 0x735a2d97u;
    return (h ^ h >> 13) % TABLE_SIZE;
}

static __global__ void build(Entry *table, Entry *overflow, unsigned *overflowed)
{
    unsigned key = blockIdx.x * blockDim.x + threadIdx.x + 1, where = location(key, 0);
    Entry entry = (Entry)key << 32 | (key * 7);
    for (int attempt = 0; attempt < MAX_EVICTIONS; attempt++) {
        entry = atomicExch(&table[where], entry);
        if (entry == 0)
            return;
        key = entry >> 32;
        if (where == location(key, 0))
            where = location(key, 1);
        else if (where == location(key, 1))
            where = location(key, 2);
        else
            where = location(key, 0);
    }
    overflow[atomicAdd(overflowed, 1)] = entry;
}

static __global__ void retrieve(const Entry *table, const Entry *overflow,
                                const unsigned *overflowed, unsigned *values)
{
    unsigned key = blockIdx.x * blockDim.x + threadIdx.x + 1;
    Entry entry = 0;
    for (int which = 0; which < 3 && entry >> 32 != key; which++)
        entry = table[location(key, which)];
    for (unsigned i = 0; entry >> 32 != key && i < *overflowed; i++)
        entry = overflow[i];
    values[key - 1] = entry >> 32 == key ? (unsigned)entry : 0;
}

BENCHMARK(result)
{
    const unsigned n = 3 << 20, checked = 1 << 20;
    DeviceVector<Entry> table(TABLE_SIZE), overflow(n);
    DeviceVector<unsigned> overflowed(1), values(n);
    float ms = best_ms(
        [&] {
            table.fill_bytes(0);
            overflowed.fill_bytes(0);
        },
        [&] {
            build<<<n / 512, 512>>>(table, overflow, overflowed);
            retrieve<<<n / 512, 512>>>(table, overflow, overflowed, values);
        });
    unsigned key = 0;
    bool right = true;
    for (unsigned value : values.slice(0, checked))
        right &= value == ++key * 7;
    report(result, ms, right);
}

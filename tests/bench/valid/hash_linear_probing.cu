// Fills an open-addressing hash table with atomicCAS and linear probing, then looks up present and
// absent keys in a second kernel.
#include "harness.h"

namespace
{

struct Slot {
    unsigned key, value;
};

const unsigned kEmpty = 0xffffffff, kCapacity = 8 * 1024 * 1024;

__device__ unsigned home(unsigned k)
{
    k = (k ^ k >> 16) * 0x45d9f3bu;
    k = (k ^ k >> 16) * 0x45d9f3bu;
    return (k ^ k >> 16) & (kCapacity - 1);
}

__global__ void insert(Slot *table, unsigned n)
{
    unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
    if (id >= n)
        return;
    unsigned key = 3 * id, slot = home(key);
    while (true) {
        unsigned previous = atomicCAS(&table[slot].key, kEmpty, key);
        if (previous == kEmpty || previous == key) {
            table[slot].value = id;
            return;
        }
        slot = (slot + 1) & (kCapacity - 1);
    }
}

__global__ void lookup(const Slot *table, unsigned *values)
{
    unsigned key = blockIdx.x * blockDim.x + threadIdx.x, slot = home(key);
    while (table[slot].key != key && table[slot].key != kEmpty)
        slot = (slot + 1) & (kCapacity - 1);
    values[key] = table[slot].value;
}

} // namespace

BENCHMARK(result)
{
    const unsigned n = kCapacity / 2, checked = 1 << 19;
    DeviceVector<Slot> table(kCapacity);
    DeviceVector<unsigned> values(n);
    float ms = best_ms([&] { table.fill_bytes(0xff); },
                       [&] {
                           insert<<<n / 256, 256>>>(table, n);
                           lookup<<<n / 256, 256>>>(table, values);
                       });
    unsigned key = n - checked;
    bool right = true;
    for (unsigned value : values.tail(checked)) {
        right &= value == (key % 3 ? kEmpty : key / 3);
        key++;
    }
    report(result, ms, right);
}

// Counts two-word keys in a hash table. A thread claims a slot, writes the key and publishes it;
// other threads that reach the slot, even in the same warp, wait for that.
#include "harness.h"

enum SlotState { FREE, WRITING, READY };
static const unsigned SLOTS = 1 << 18;

static __global__ void count_pairs(const int *xs, const int *ys, int n, int *state,
                                   volatile int *slot_x, volatile int *slot_y, int *counts)
{
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n)
        return;
    int x = xs[i], y = ys[i];
    for (unsigned s = (x * 0x9e3779b1u + y * 0x7feb352du) >> 14;; s = (s + 1) % SLOTS) {
        if (atomicCAS(&state[s], FREE, WRITING) == FREE) {
            slot_x[s] = x;
            slot_y[s] = y;
            __threadfence();
            atomicExch(&state[s], READY);
        }
        while (((volatile int *)state)[s] != READY)
            ;
        __threadfence();
        if (slot_x[s] == x && slot_y[s] == y) {
            atomicAdd(&counts[s], 1);
            break;
        }
    }
}

BENCHMARK(result)
{
    const int piece = 1 << 18, copies = 16, n = piece * copies, side = 300;
    auto xs = random_ints(piece, side, 1), ys = random_ints(piece, side, 2);
    for (int i = 1; i < piece; i += 4) {
        xs[i] = xs[i - 1];
        ys[i] = ys[i - 1];
    }
    DeviceVector<int> d_xs(xs, copies), d_ys(ys, copies);
    DeviceVector<int> state(SLOTS), slot_x(SLOTS), slot_y(SLOTS), counts(SLOTS);
    float ms = best_ms(
        [&] {
            state.fill_bytes(0);
            slot_x.fill_bytes(0);
            slot_y.fill_bytes(0);
            counts.fill_bytes(0);
        },
        [&] { count_pairs<<<n / 128, 128>>>(d_xs, d_ys, n, state, slot_x, slot_y, counts); });
    std::vector<int> want(side * side), got(side * side);
    for (int i = 0; i < piece; i++)
        want[xs[i] * side + ys[i]] += copies;
    auto x = slot_x.to_host(), y = slot_y.to_host(), count = counts.to_host();
    for (unsigned s = 0; s < SLOTS; s++)
        if (count[s])
            got[unsigned(x[s] * side + y[s]) % got.size()] = count[s];
    report(result, ms, got == want);
}

// Moves money between accounts. Every thread spins for two locks in ascending order, in the plain
// style that independent thread scheduling allows.
#include "harness.h"

static __device__ void acquire(unsigned *lock)
{
    while (atomicExch(lock, 1u) == 1u) {
    }
    __threadfence();
}

static __device__ void release(unsigned *lock)
{
    __threadfence();
    atomicExch(lock, 0u);
}

static __global__ void transfer(const int *payer, const int *payee, int n, unsigned *locks,
                                volatile int *balance)
{
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        int from = payer[i], to = payee[i], amount = i % 97;
        if (from == to)
            continue;
        acquire(&locks[min(from, to)]);
        acquire(&locks[max(from, to)]);
        balance[from] = balance[from] - amount;
        balance[to] = balance[to] + amount;
        release(&locks[max(from, to)]);
        release(&locks[min(from, to)]);
    }
}

BENCHMARK(result)
{
    const int n = 400000, accounts = 100000;
    auto payer = random_ints(n, accounts, 1), payee = random_ints(n, accounts, 2);
    for (int i = 1; i < n; i += 16)
        payer[i] = payer[i - 1]; // Some neighbors in a warp compete.
    DeviceVector<int> d_payer(payer), d_payee(payee), balance(accounts);
    DeviceVector<unsigned> locks(accounts);
    float ms = best_ms([&] { balance.fill_bytes(0); },
                       [&] { transfer<<<128, 128>>>(d_payer, d_payee, n, locks, balance); });
    std::vector<int> want(accounts);
    for (int i = 0; i < n; i++) {
        want[payer[i]] -= i % 97;
        want[payee[i]] += i % 97;
    }
    report(result, ms, balance.to_host() == want);
}

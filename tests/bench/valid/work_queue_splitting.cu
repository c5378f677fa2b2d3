// Sums a function over a range by splitting it through a global task queue. Threads take slots,
// wait for them to be filled, and leave when no task is outstanding.
#include "harness.h"

namespace
{

struct Queue {
    int head, tail, outstanding;
    unsigned total;
};

const int RANGE = 1 << 21, LEAF = 64;

__host__ __device__ unsigned term(unsigned i)
{
    return (i * i) ^ (i >> 3);
}

// A task is a range, packed as end << 32 | begin. Zero is a slot that is not yet filled.
__global__ void worker(Queue *q, volatile unsigned long long *slots)
{
    volatile int *outstanding = &q->outstanding;
    while (true) {
        int mine = atomicAdd(&q->head, 1);
        unsigned long long task;
        while ((task = slots[mine]) == 0) {
            if (*outstanding == 0)
                return;
        }
        unsigned begin = (unsigned)task, end = task >> 32, sum = 0;
        while (end - begin > LEAF) {
            unsigned middle = (begin + end) / 2;
            atomicAdd(&q->outstanding, 1);
            __threadfence();
            slots[atomicAdd(&q->tail, 1)] = (unsigned long long)end << 32 | middle;
            end = middle;
        }
        for (unsigned i = begin; i < end; i++)
            sum += term(i);
        atomicAdd(&q->total, sum);
        __threadfence();
        atomicSub(&q->outstanding, 1);
    }
}

} // namespace

BENCHMARK(result)
{
    const int blocks = 64, threads = 64;
    DeviceVector<Queue> queue(1);
    DeviceVector<unsigned long long> slots(RANGE / LEAF + blocks * threads);
    float ms = best_ms(
        [&] {
            slots.fill_bytes(0);
            slots.set(0, (unsigned long long)RANGE << 32);
            queue.set(0, Queue{0, 1, 1, 0});
        },
        [&] { worker<<<blocks, threads>>>(queue, slots); });
    unsigned want = 0;
    for (int i = 0; i < RANGE; i++)
        want += term(i);
    Queue end = queue.at(0);
    report(result, ms, end.total == want && end.tail == RANGE / LEAF && end.outstanding == 0);
}

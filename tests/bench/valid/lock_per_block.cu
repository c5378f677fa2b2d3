// Column sums of a matrix. One thread of each block takes a global mutex, wrapped in a small
// struct, and the whole block then adds its sums to the result.
#include "harness.h"

namespace
{

struct Lock {
    int *mutex;

    __device__ void lock()
    {
        while (atomicCAS(mutex, 0, 1) != 0)
            ;
        __threadfence();
    }

    __device__ void unlock()
    {
        __threadfence();
        atomicExch(mutex, 0);
    }
};

__global__ void columnSums(Lock lock, const int *matrix, int rows, volatile int *sums)
{
    int sum = 0;
    for (int r = blockIdx.x; r < rows; r += gridDim.x)
        sum += matrix[r * blockDim.x + threadIdx.x];
    if (threadIdx.x == 0)
        lock.lock();
    __syncthreads();
    sums[threadIdx.x] = sums[threadIdx.x] + sum;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0)
        lock.unlock();
}

} // namespace

BENCHMARK(result)
{
    const int cols = 256, distinct = 512, copies = 64;
    auto matrix = random_ints(cols * distinct, 1000, 1);
    DeviceVector<int> d_matrix(matrix, copies), sums(cols), mutex(1);
    Lock lock = {mutex};
    float ms = best_ms([&] { sums.fill_bytes(0); },
                       [&] { columnSums<<<256, cols>>>(lock, d_matrix, distinct * copies, sums); });
    std::vector<int> want(cols);
    for (size_t i = 0; i < matrix.size(); i++)
        want[i % cols] += copies * matrix[i];
    report(result, ms, sums.to_host() == want);
}

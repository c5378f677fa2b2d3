// What Thrust and CUB removed, or no longer include indirectly.
#include "expect.h"
#include <cub/device/device_reduce.cuh>
#include <cub/iterator/counting_input_iterator.cuh>
#include <cub/iterator/transform_input_iterator.cuh>
#include <thrust/system/cuda/execution_policy.h>
#include <thrust/system/cuda/experimental/pinned_allocator.h>
#include <vector>

struct odd : thrust::unary_function<int, bool> {
    __host__ __device__ bool operator()(int value) const
    {
        return value & 1;
    }
};

int main()
{
    need_gpu();
    int *values = ramp<int>(10), *result = ramp<int>(1);
    EXPECT(thrust::count_if(thrust::device, values, values + 9, thrust::not1(odd())) == 5);
    EXPECT(thrust::count_if(thrust::device, values, values + 9, thrust::identity<bool>()) == 8);

    typedef cub::CountingInputIterator<int> counter;
    cub::TransformInputIterator<int, odd, counter> odds(counter(0), odd());
    size_t size = 1 << 16;
    EXPECT_OK(cub::DeviceReduce::Reduce(ramp<char>(size), size, odds, result, CUB_MAX(7, 3),
                                        cub::Sum(), 100));
    EXPECT_OK(cudaDeviceSynchronize());
    EXPECT(*result == 103);

    std::vector<int, thrust::cuda::experimental::pinned_allocator<int>> pinned(4);
    unsigned flags;
    EXPECT_OK(cudaHostGetFlags(&flags, &pinned[0]));
    return verdict();
}

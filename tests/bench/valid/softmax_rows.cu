// Softmax over the rows of a matrix, one warp per row, with butterfly shuffles and a
// two-dimensional block, as in machine-learning code.
#include "harness.h"

namespace
{

struct Max {
    __device__ float operator()(float a, float b) const
    {
        return fmaxf(a, b);
    }
};

struct Add {
    __device__ float operator()(float a, float b) const
    {
        return a + b;
    }
};

template <typename Op> __device__ float warp_all_reduce(float x, Op op)
{
    for (int mask = 16; mask > 0; mask /= 2)
        x = op(x, __shfl_xor_sync(0xffffffff, x, mask));
    return x;
}

__global__ void softmax(const float *__restrict__ x, float *__restrict__ y, int rows, int cols)
{
    int row = blockIdx.x * blockDim.y + threadIdx.y;
    if (row >= rows)
        return;
    x += row * cols;
    y += row * cols;
    float top = -INFINITY, sum = 0.f;
    for (int c = threadIdx.x; c < cols; c += 32)
        top = fmaxf(top, x[c]);
    top = warp_all_reduce(top, Max());
    for (int c = threadIdx.x; c < cols; c += 32)
        sum += __expf(x[c] - top);
    sum = warp_all_reduce(sum, Add());
    for (int c = threadIdx.x; c < cols; c += 32)
        y[c] = __expf(x[c] - top) / sum;
}

} // namespace

BENCHMARK(result)
{
    const int cols = 1000, distinct = 50, rows = 10050;
    auto x = random_floats(cols * distinct, 1, -4, 4);
    DeviceVector<float> d_x(x, rows / distinct), y(rows * cols);
    float ms =
        best_ms_repeated(8, [&] { softmax<<<(rows + 3) / 4, dim3(32, 4)>>>(d_x, y, rows, cols); });
    std::vector<double> sums(distinct);
    for (size_t i = 0; i < x.size(); i++)
        sums[i / cols] += x[i] = std::exp(x[i]);
    for (size_t i = 0; i < x.size(); i++)
        x[i] /= sums[i / cols];
    report(result, ms, all_near(y.tail(x.size()), x, 1e-6));
}

// Helpers shared by the benchmarks of valid kernels. Each benchmark is built as a shared library
// that exports only run_benchmark and keeps no state between calls, so that several builds of it
// can take turns in one process.
#ifndef VALID_HARNESS_H
#define VALID_HARNESS_H

#include <algorithm>
#include <cmath>
#include <cstdio>
#include <vector>

struct Result {
    bool right; // The output passed its check, and CUDA reported no error.
    float ms;   // The best of the timings.
};

#define BENCHMARK(result) extern "C" void run_benchmark(Result *result)

namespace
{

// An array in device memory. It converts to a pointer, so it can be passed to a kernel.
template <typename T> class DeviceVector
{
  public:
    // Starts as zeros.
    explicit DeviceVector(size_t count) : count_(count)
    {
        cudaMalloc(&data_, bytes());
        fill_bytes(0);
    }

    // Starts as `copies` copies of `host`, end to end: a large input at little cost to the CPU.
    explicit DeviceVector(const std::vector<T> &host, size_t copies = 1)
        : count_(host.size() * copies)
    {
        cudaMalloc(&data_, bytes());
        cudaMemcpy(data_, host.data(), host.size() * sizeof(T), cudaMemcpyHostToDevice);
        for (size_t done = host.size(); done < count_; done *= 2)
            cudaMemcpy(data_ + done, data_, std::min(done, count_ - done) * sizeof(T),
                       cudaMemcpyDeviceToDevice);
    }

    DeviceVector(const DeviceVector &) = delete;
    DeviceVector &operator=(const DeviceVector &) = delete;

    ~DeviceVector()
    {
        cudaFree(data_);
    }

    operator T *() const
    {
        return data_;
    }

    T *get() const
    {
        return data_;
    }

    void fill_bytes(int byte)
    {
        cudaMemset(data_, byte, bytes());
    }

    void copy_from(const DeviceVector &other)
    {
        cudaMemcpy(data_, other.data_, bytes(), cudaMemcpyDeviceToDevice);
    }

    void set(size_t i, T value)
    {
        cudaMemcpy(data_ + i, &value, sizeof(T), cudaMemcpyHostToDevice);
    }

    T at(size_t i) const
    {
        return slice(i, 1)[0];
    }

    std::vector<T> slice(size_t first, size_t count) const
    {
        std::vector<T> host(count);
        cudaMemcpy(host.data(), data_ + first, count * sizeof(T), cudaMemcpyDeviceToHost);
        return host;
    }

    std::vector<T> tail(size_t count) const
    {
        return slice(count_ - count, count);
    }

    std::vector<T> to_host() const
    {
        return slice(0, count_);
    }

  private:
    size_t bytes() const
    {
        return count_ * sizeof(T);
    }

    T *data_ = nullptr;
    size_t count_;
};

// A linear congruential generator, which gives the same data on every machine.
struct Random {
    unsigned long long state;

    unsigned next()
    {
        state = state * 6364136223846793005ULL + 1442695040888963407ULL;
        return unsigned(state >> 32);
    }

    unsigned below(unsigned bound)
    {
        return unsigned((1ULL * next() * bound) >> 32);
    }

    float between(float low, float high)
    {
        return low + (high - low) * ((next() >> 8) / 16777216.0f);
    }
};

template <typename T = int> std::vector<T> random_ints(size_t count, unsigned bound, unsigned seed)
{
    Random random{seed};
    std::vector<T> values(count);
    for (T &value : values)
        value = T(random.below(bound));
    return values;
}

template <typename T = float>
std::vector<T> random_floats(size_t count, unsigned seed, float low = 0, float high = 1)
{
    Random random{seed};
    std::vector<T> values(count);
    for (T &value : values)
        value = random.between(low, high);
    return values;
}

// A random directed graph, or the pattern of a sparse matrix, in compressed rows. Each vertex has
// from 1 to max_degree edges, which may repeat.
struct Graph {
    std::vector<int> offsets, targets;

    Graph(int vertices, int max_degree, unsigned seed) : offsets(vertices + 1)
    {
        Random random{seed};
        for (int v = 0; v < vertices; v++)
            offsets[v + 1] = offsets[v] + 1 + random.below(max_degree);
        targets = random_ints(offsets[vertices], vertices, seed + 1);
    }
};

// The tolerance is absolute for values below 1 and relative above. A NaN is near nothing.
[[maybe_unused]] bool is_near(double got, double want, double tolerance = 1e-4)
{
    return std::fabs(got - want) <= tolerance * std::max(1.0, std::fabs(want));
}

template <typename T>
bool all_near(const std::vector<T> &got, const std::vector<T> &want, double tolerance = 1e-4)
{
    return std::equal(got.begin(), got.end(), want.begin(), want.end(),
                      [=](T a, T b) { return is_near(a, b, tolerance); });
}

// The best of seven timings of `work`. `reset` runs before each, outside of the timed region.
template <typename Reset, typename Work> float best_ms(Reset reset, Work work)
{
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    float best = INFINITY;
    for (int i = 0; i < 7; i++) {
        reset();
        cudaEventRecord(start);
        work();
        cudaEventRecord(stop);
        float ms;
        if (cudaEventSynchronize(stop) != cudaSuccess ||
            cudaEventElapsedTime(&ms, start, stop) != cudaSuccess)
            break;
        best = std::min(best, ms);
    }
    cudaEventDestroy(start);
    cudaEventDestroy(stop);
    return best;
}

// The same for work that needs no reset, done `repeats` times in each timing.
template <typename Work> float best_ms_repeated(int repeats, Work work)
{
    return best_ms([] {},
                   [&] {
                       for (int i = 0; i < repeats; i++)
                           work();
                   });
}

void report(Result *result, float ms, bool right)
{
    cudaError_t error = cudaGetLastError();
    if (error != cudaSuccess)
        fprintf(stderr, "CUDA error: %s\n", cudaGetErrorString(error));
    result->right = right && error == cudaSuccess;
    result->ms = ms;
}

} // namespace

#endif

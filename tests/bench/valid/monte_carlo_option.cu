// Prices a European call option by Monte Carlo. Each thread has its own generator and draws normal
// numbers in a rejection loop.
#include "harness.h"

static __device__ float uniform(unsigned long long &state)
{
    state += 0x9e3779b97f4a7c15ULL;
    unsigned long long z = (state ^ state >> 32) * 0xd6e8feb86659fd93ULL;
    z = (z ^ z >> 32) * 0xd6e8feb86659fd93ULL;
    return (z >> 40) / 16777216.0f;
}

static __device__ float gaussian(unsigned long long &state)
{
    float u, v, s;
    do {
        u = 2 * uniform(state) - 1;
        v = 2 * uniform(state) - 1;
        s = u * u + v * v;
    } while (s >= 1.0f || s == 0.0f);
    return u * sqrtf(-2 * logf(s) / s);
}

static __global__ void simulate(float *payoffs, float spot, float strike, float rate, float sigma,
                                int paths)
{
    int id = threadIdx.x + blockIdx.x * blockDim.x;
    unsigned long long state = (unsigned long long)id << 24;
    float sum = 0;
    for (int p = 0; p < paths; p++) {
        float price = spot * expf(rate - 0.5f * sigma * sigma + sigma * gaussian(state));
        sum += fmaxf(price - strike, 0.0f);
    }
    payoffs[id] = sum / paths;
}

BENCHMARK(result)
{
    const int n = 1024 * 256;
    const double spot = 100, strike = 105, rate = 0.03, sigma = 0.25;
    DeviceVector<float> payoffs(n);
    float ms = best_ms_repeated(
        1, [&] { simulate<<<1024, 256>>>(payoffs, spot, strike, rate, sigma, 200); });
    double mean = 0;
    for (float v : payoffs.to_host())
        mean += double(v) / n;
    // The Black-Scholes value at one year. The tolerance is about ten standard errors.
    auto cdf = [](double x) { return 0.5 * std::erfc(-x / std::sqrt(2.0)); };
    double d1 = (std::log(spot / strike) + rate) / sigma + sigma / 2;
    report(result, ms,
           is_near(mean, spot * std::exp(rate) * cdf(d1) - strike * cdf(d1 - sigma), 2.5e-3));
}

// A sliding median of a signal. Each thread sorts its window by insertion in its own slice of
// shared memory, so the kernel has no barrier.
#include "harness.h"

#define WINDOW 15
#define BLOCK 128

static __global__ void medianFilter(const float *signal, float *out, int n)
{
    __shared__ float scratch[BLOCK * WINDOW];
    float *mine = &scratch[threadIdx.x * WINDOW];
    int i = blockIdx.x * BLOCK + threadIdx.x;
    if (i + WINDOW > n)
        return;
    for (int k = 0; k < WINDOW; k++) {
        float v = signal[i + k];
        int j = k;
        while (j > 0 && mine[j - 1] > v) {
            mine[j] = mine[j - 1];
            j--;
        }
        mine[j] = v;
    }
    out[i] = mine[WINDOW / 2];
}

BENCHMARK(result)
{
    const int piece = 1 << 16, copies = 128, n = piece * copies;
    auto signal = random_floats(piece, 1);
    DeviceVector<float> d_signal(signal, copies), out(n);
    float ms = best_ms_repeated(2, [&] { medianFilter<<<n / BLOCK, BLOCK>>>(d_signal, out, n); });
    auto got = out.tail(piece);
    bool right = true;
    for (int i = 0; i + WINDOW <= piece; i += 7) {
        float window[WINDOW];
        std::copy_n(&signal[i], WINDOW, window);
        std::nth_element(window, window + WINDOW / 2, window + WINDOW);
        right &= got[i] == window[WINDOW / 2];
    }
    report(result, ms, right);
}

// Counts the occurrences of a pattern in a text of four letters. Each thread tries one position
// and breaks at the first mismatch; the pattern is in constant memory.
#include "harness.h"

#define PATTERN_LENGTH 7

static __constant__ char c_pattern[PATTERN_LENGTH];

static __global__ void match(const char *text, int length, int *count)
{
    int start = blockDim.x * blockIdx.x + threadIdx.x;
    if (start + PATTERN_LENGTH > length)
        return;
    bool same = true;
    for (int j = 0; j < PATTERN_LENGTH; j++) {
        if (text[start + j] != c_pattern[j]) {
            same = false;
            break;
        }
    }
    if (same)
        atomicAdd(count, 1);
}

BENCHMARK(result)
{
    const int piece = 512 * 1024, copies = 128, length = piece * copies;
    auto text = random_ints<char>(piece, 4, 3);
    for (char &c : text)
        c = "ACGT"[int(c)];
    text.back() = '\n'; // No match spans two copies.
    const char *pattern = &text[1000];
    cudaMemcpyToSymbol(c_pattern, pattern, PATTERN_LENGTH);
    DeviceVector<char> d_text(text, copies);
    DeviceVector<int> count(1);
    float ms = best_ms([&] { count.fill_bytes(0); },
                       [&] { match<<<length / 512, 512>>>(d_text, length, count); });
    int want = 0;
    for (int i = 0; i + PATTERN_LENGTH <= piece; i++)
        want += std::equal(pattern, pattern + PATTERN_LENGTH, &text[i]);
    report(result, ms, count.at(0) == want * copies);
}

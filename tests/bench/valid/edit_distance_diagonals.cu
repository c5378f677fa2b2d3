// Edit distances of many pairs of strings, one pair per block. The block sweeps the antidiagonals
// of the table, rotating three rows of shared memory.
#include "harness.h"

#define LEN 128
#define MIN3(a, b, c) min(min(a, b), c)

static __global__ void levenshtein(const char *as, const char *bs, int *distances)
{
    __shared__ int diagonal[3][LEN + 1];
    const char *a = as + blockIdx.x * LEN, *b = bs + blockIdx.x * LEN;
    const int i = threadIdx.x; // The block has LEN + 1 threads, one for each row.
    for (int d = 0; d <= 2 * LEN; d++) {
        int *now = diagonal[d % 3], *last = diagonal[(d + 2) % 3], *older = diagonal[(d + 1) % 3];
        int j = d - i;
        if (j >= 0 && j <= LEN) {
            if (i == 0 || j == 0)
                now[i] = d;
            else
                now[i] = MIN3(last[i] + 1, last[i - 1] + 1, older[i - 1] + (a[i - 1] != b[j - 1]));
        }
        __syncthreads();
    }
    if (i == 0)
        distances[blockIdx.x] = diagonal[2 * LEN % 3][LEN];
}

BENCHMARK(result)
{
    const int distinct = 64, pairs = 8192;
    auto as = random_ints<char>(distinct * LEN, 4, 1), bs = random_ints<char>(distinct * LEN, 4, 2);
    DeviceVector<char> d_as(as, pairs / distinct), d_bs(bs, pairs / distinct);
    DeviceVector<int> distances(pairs);
    float ms = best_ms_repeated(1, [&] { levenshtein<<<pairs, LEN + 1>>>(d_as, d_bs, distances); });
    std::vector<int> want(pairs), row(LEN + 1), next(LEN + 1);
    for (int p = 0; p < distinct; p++) {
        for (int j = 0; j <= LEN; j++)
            row[j] = j;
        for (int i = 0; i < LEN; i++) {
            next[0] = i + 1;
            for (int j = 0; j < LEN; j++)
                next[j + 1] = std::min(
                    {row[j + 1] + 1, next[j] + 1, row[j] + (as[p * LEN + i] != bs[p * LEN + j])});
            row.swap(next);
        }
        for (int copy = p; copy < pairs; copy += distinct)
            want[copy] = row[LEN];
    }
    report(result, ms, distances.to_host() == want);
}

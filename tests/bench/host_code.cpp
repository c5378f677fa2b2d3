// Valid host code of the kinds that old CUDA projects have: CPU references, and the set-up around
// them. Prints the least CPU time of each kind, in milliseconds.
#include <algorithm>
#include <cstdio>
#include <ctime>
#include <map>
#include <vector>

#define APART __attribute__((noinline))

APART void product(const float *a, const float *b, float *c, int n)
{
    for (int i = 0; i < n; i++)
        for (int k = 0; k < n; k++)
            for (int j = 0; j < n; j++)
                c[i * n + j] += a[i * n + k] * b[k * n + j];
}

struct Image {
    int width, height;
    float *pixels;
};

APART void stencil(const Image &in, Image &out)
{
    for (int y = 1; y < in.height - 1; y++)
        for (int x = 1; x < in.width - 1; x++)
            out.pixels[y * out.width + x] =
                in.pixels[y * in.width + x - 1] + in.pixels[y * in.width + x + 1] +
                in.pixels[(y - 1) * in.width + x] + in.pixels[(y + 1) * in.width + x];
}

APART void axpy(const std::vector<float> &x, std::vector<float> &y)
{
    for (size_t i = 0; i < x.size(); i++)
        y[i] += 2 * x[i];
}

APART void histogram(const std::vector<int> &keys, std::map<int, int> &counts)
{
    for (size_t i = 0; i < keys.size(); i++)
        counts[keys[i] % 4096]++;
}

APART void sorted(std::vector<int> keys, int &middle)
{
    std::sort(keys.begin(), keys.end());
    middle = keys[keys.size() / 2];
}

#define MEASURE(name, repeats, work)                                                               \
    do {                                                                                           \
        clock_t least = 0;                                                                         \
        for (int round = 0; round < 15; round++) {                                                 \
            const clock_t start = clock();                                                         \
            for (int repeat = 0; repeat < (repeats); repeat++)                                     \
                work;                                                                              \
            const clock_t time = clock() - start;                                                  \
            least = round && least < time ? least : time;                                          \
        }                                                                                          \
        printf("%s %f\n", name, least * 1000.0 / CLOCKS_PER_SEC);                                  \
    } while (0)

int main(int count, char **)
{
    const int n = 127 + count;
    std::vector<float> a(n * n, 1), b(n * n, 2), c(n * n);
    std::vector<int> keys(50000);
    for (size_t i = 0; i < keys.size(); i++)
        keys[i] = int(i * 2654435761u % 1000003);
    const Image in = {n, n, &a[0]};
    Image out = {n, n, &c[0]};
    std::map<int, int> counts;
    int middle = 0;
    MEASURE("product", 4, product(&a[0], &b[0], &c[0], n));
    MEASURE("stencil", 400, stencil(in, out));
    MEASURE("vector", 400, axpy(a, c));
    MEASURE("map", 2, histogram(keys, counts));
    MEASURE("sort", 2, sorted(keys, middle));
    return !middle;
}

// Fails in the way that its argument names, and prints what CUDA then tells it.
#include <cstdio>
#include <cstring>
#include <thread>
#include <vector>

namespace demo
{
template <class T> __global__ void fill(T *cells)
{
    cells[threadIdx.x] = 1;
}
} // namespace demo

static void fail(const char *how, int *cells)
{
    void *memory = 0;
    if (!std::strcmp(how, "block"))
        demo::fill<<<2, 2048>>>(cells);
    if (!std::strcmp(how, "empty"))
        demo::fill<<<2, 0>>>(cells);
    if (!std::strcmp(how, "shared"))
        demo::fill<<<1, 32, 100000>>>(cells);
    if (!std::strcmp(how, "memory"))
        cudaMalloc(&memory, size_t(1) << 50);
    if (!std::strcmp(how, "checked") && cudaMalloc(&memory, size_t(1) << 50) == cudaSuccess)
        std::puts("there is much memory");
    if (!std::strcmp(how, "crash"))
        demo::fill<<<1, 1>>>((int *)8);
    if (!std::strcmp(how, "none"))
        demo::fill<<<1, 32>>>(cells);
    cudaStreamQuery(0);
    cudaDeviceSynchronize();
    cudaMemset(cells, 0, 4);
    std::fflush(stdout);
    std::printf("%d\n", cudaGetLastError());
}

int main(int, char **words)
{
    int *cells = 0;
    cudaMalloc(&cells, 4096);
    std::vector<std::thread> threads;
    for (int i = 0; i < 8; i++)
        threads.emplace_back(fail, words[1], cells);
    for (std::thread &thread : threads)
        thread.join();
}

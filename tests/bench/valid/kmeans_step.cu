// One step of k-means on points with integer coordinates, in two kernels: a search for the nearest
// center, and atomic sums of the members of each cluster.
#include "harness.h"

#define K 128
#define DIM 4

static __host__ __device__ int nearestCenter(const int *point, const int *centers)
{
    int best = 0, bestDistance = 0x7fffffff;
    for (int c = 0; c < K; c++) {
        int distance = 0;
        for (int d = 0; d < DIM; d++) {
            int diff = point[d] - centers[c * DIM + d];
            distance += diff * diff;
        }
        if (distance < bestDistance) {
            bestDistance = distance;
            best = c;
        }
    }
    return best;
}

static __global__ void assignClusters(const int *points, const int *centers, int *member, int n)
{
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i < n)
        member[i] = nearestCenter(points + i * DIM, centers);
}

static __global__ void sumClusters(const int *points, const int *member, int *sums, int n)
{
    int i = threadIdx.x + blockIdx.x * blockDim.x;
    if (i >= n)
        return;
    for (int d = 0; d < DIM; d++)
        atomicAdd(&sums[member[i] * DIM + d], points[i * DIM + d]);
}

BENCHMARK(result)
{
    const int distinct = 8192, copies = 128, n = distinct * copies;
    auto points = random_ints(distinct * DIM, 1000, 1), centers = random_ints(K * DIM, 1000, 2);
    DeviceVector<int> d_points(points, copies), d_centers(centers), member(n), sums(K * DIM);
    float ms = best_ms([&] { sums.fill_bytes(0); },
                       [&] {
                           assignClusters<<<n / 256, 256>>>(d_points, d_centers, member, n);
                           sumClusters<<<n / 256, 256>>>(d_points, member, sums, n);
                       });
    std::vector<int> want(K * DIM);
    for (int i = 0; i < distinct; i++) {
        int c = nearestCenter(&points[i * DIM], centers.data());
        for (int d = 0; d < DIM; d++)
            want[c * DIM + d] += copies * points[i * DIM + d];
    }
    report(result, ms, sums.to_host() == want);
}

// Counts the points inside query boxes by walking an implicit k-d tree, each thread with its own
// stack in a local array.
#include "harness.h"

static __global__ void countInBox(const int2 *points, int n, const int2 *centers, int reach,
                                  int *counts)
{
    const int q = blockIdx.x * blockDim.x + threadIdx.x;
    const int2 c = centers[q];
    int3 stack[32]; // The begin, end and axis of each subtree still to visit.
    int top = 0, count = 0;
    stack[top++] = make_int3(0, n, 0);
    while (top > 0) {
        int3 node = stack[--top];
        if (node.x >= node.y)
            continue;
        int middle = (node.x + node.y) / 2;
        int dx = points[middle].x - c.x, dy = points[middle].y - c.y;
        if (abs(dx) <= reach && abs(dy) <= reach)
            count++;
        int offset = node.z ? dy : dx;
        if (offset >= -reach)
            stack[top++] = make_int3(node.x, middle, !node.z);
        if (offset <= reach)
            stack[top++] = make_int3(middle + 1, node.y, !node.z);
    }
    counts[q] = count;
}

static void build(int2 *first, int2 *last, bool by_y)
{
    if (last - first < 2)
        return;
    int2 *middle = first + (last - first) / 2;
    std::nth_element(first, middle, last,
                     [=](int2 a, int2 b) { return by_y ? a.y < b.y : a.x < b.x; });
    build(first, middle, !by_y);
    build(middle + 1, last, !by_y);
}

BENCHMARK(result)
{
    const int n = 16000, distinct = 8192, copies = 64, reach = 150;
    Random random{1};
    std::vector<int2> points(n), centers(distinct);
    for (int2 &p : points)
        p = {int(random.below(10000)), int(random.below(10000))};
    for (int2 &c : centers)
        c = {int(random.below(10000)), int(random.below(10000))};
    build(points.data(), points.data() + n, false);
    DeviceVector<int2> d_points(points), d_centers(centers, copies);
    DeviceVector<int> counts(distinct * copies);
    float ms = best_ms_repeated(1, [&] {
        countInBox<<<distinct * copies / 128, 128>>>(d_points, n, d_centers, reach, counts);
    });
    auto got = counts.tail(distinct);
    bool right = true;
    for (int q = 0; q < distinct; q += 67) {
        int want = 0;
        for (int2 p : points)
            want += (abs(p.x - centers[q].x) <= reach) & (abs(p.y - centers[q].y) <= reach);
        right &= got[q] == want;
    }
    report(result, ms, right);
}

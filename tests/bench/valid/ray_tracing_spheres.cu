// Traces mirror reflections among spheres, with a small vector class, blocks of 8 by 8 threads and
// a number of bounces that differs from pixel to pixel.
#include "harness.h"

namespace
{

#define HD __host__ __device__

struct Vec {
    float x, y, z;

    HD Vec operator+(Vec o) const
    {
        return {x + o.x, y + o.y, z + o.z};
    }
    HD Vec operator*(float s) const
    {
        return {x * s, y * s, z * s};
    }
    HD float dot(Vec o) const
    {
        return x * o.x + y * o.y + z * o.z;
    }
    HD Vec unit() const
    {
        return *this * (1 / sqrtf(dot(*this)));
    }
};

struct Sphere {
    Vec center;
    float radius, glow;
};

const int SPHERES = 64, SIZE = 1024;

HD float trace(const Sphere *spheres, int px, int py)
{
    Vec origin = {0, 0, -6}, dir = Vec{float(px) / SIZE - 0.5f, float(py) / SIZE - 0.5f, 1}.unit();
    float color = 0, weight = 1;
    for (int bounce = 0, last = -1; bounce < 5; bounce++, weight *= 0.5f) {
        int hit = -1;
        float nearest = 1e30f;
        for (int s = 0; s < SPHERES; s++) {
            Vec to = spheres[s].center + origin * -1;
            float b = to.dot(dir),
                  disc = b * b - to.dot(to) + spheres[s].radius * spheres[s].radius;
            if (disc <= 0 || s == last)
                continue;
            float t = b - sqrtf(disc);
            if (t > 0 && t < nearest) {
                nearest = t;
                hit = s;
            }
        }
        if (hit < 0)
            return color + weight * 0.25f * (dir.y + 1);
        origin = origin + dir * nearest;
        Vec normal = (origin + spheres[hit].center * -1).unit();
        dir = (dir + normal * (-2 * dir.dot(normal))).unit();
        color += weight * spheres[hit].glow;
        last = hit;
    }
    return color;
}

__global__ void render(float *frame, const Sphere *spheres)
{
    int x = threadIdx.x + blockIdx.x * blockDim.x, y = threadIdx.y + blockIdx.y * blockDim.y;
    frame[y * SIZE + x] = trace(spheres, x, y);
}

} // namespace

BENCHMARK(result)
{
    Random r{1};
    std::vector<Sphere> spheres(SPHERES);
    for (Sphere &s : spheres)
        s = {{r.between(-3, 3), r.between(-3, 3), r.between(-1, 3)},
             r.between(0.3f, 0.6f),
             r.between(0, 1)};
    DeviceVector<Sphere> d_spheres(spheres);
    DeviceVector<float> frame(SIZE * SIZE);
    float ms = best_ms_repeated(
        3, [&] { render<<<dim3(SIZE / 8, SIZE / 8), dim3(8, 8)>>>(frame, d_spheres); });
    auto got = frame.to_host();
    int different = 0;
    for (int p = 0; p < SIZE * SIZE; p += 257)
        different += !is_near(got[p], trace(spheres.data(), p % SIZE, p / SIZE), 1e-2);
    // Rounding may send a few grazing rays another way.
    report(result, ms, different <= 20);
}

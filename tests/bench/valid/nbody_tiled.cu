// All-pairs gravitational accelerations, with float4 bodies staged through dynamic shared memory
// one tile at a time.
#include "harness.h"

#define SOFTENING 0.01f

static __device__ inline void interact(float4 self, float4 other, float3 &acc)
{
    float dx = other.x - self.x, dy = other.y - self.y, dz = other.z - self.z;
    float inv = rsqrtf(dx * dx + dy * dy + dz * dz + SOFTENING);
    float s = other.w * inv * inv * inv;
    acc.x += dx * s;
    acc.y += dy * s;
    acc.z += dz * s;
}

static __global__ void accelerations(const float4 *bodies, float3 *out, int n)
{
    extern __shared__ float4 staged[];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    float4 self = bodies[i];
    float3 acc = {0.0f, 0.0f, 0.0f};
    for (int first = 0; first < n; first += blockDim.x) {
        staged[threadIdx.x] = bodies[first + threadIdx.x];
        __syncthreads();
#pragma unroll 8
        for (int j = 0; j < blockDim.x; j++)
            interact(self, staged[j], acc);
        __syncthreads();
    }
    out[i] = acc;
}

BENCHMARK(result)
{
    const int n = 32768, p = 256;
    Random random{1};
    std::vector<float4> bodies(n);
    for (float4 &b : bodies)
        b = {random.between(-1, 1), random.between(-1, 1), random.between(-1, 1),
             random.between(0, 1e-3f)};
    DeviceVector<float4> d_bodies(bodies);
    DeviceVector<float3> out(n);
    float ms = best_ms_repeated(
        1, [&] { accelerations<<<n / p, p, p * sizeof(float4)>>>(d_bodies, out, n); });
    auto got = out.to_host();
    bool right = true;
    for (int i = 0; i < n; i += 1111) {
        double ax = 0, ay = 0, az = 0;
        for (float4 b : bodies) {
            double dx = b.x - bodies[i].x, dy = b.y - bodies[i].y, dz = b.z - bodies[i].z;
            double r2 = dx * dx + dy * dy + dz * dz + SOFTENING, s = b.w / (r2 * std::sqrt(r2));
            ax += dx * s;
            ay += dy * s;
            az += dz * s;
        }
        right &= is_near(got[i].x, ax, 1e-3) && is_near(got[i].y, ay, 1e-3) &&
                 is_near(got[i].z, az, 1e-3);
    }
    report(result, ms, right);
}

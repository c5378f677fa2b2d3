# shellcheck shell=bash
# Old uses of half precision, prefetches and shuffles.
# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

HALF_KERNEL='__global__ void k(unsigned short *h, float *f) { h[0] = __float2half_rn(f[0]); f[1] = __half2float(h[1]); }'

test_a_half_in_a_short_keeps_its_bits() {
    echo "$HALF_KERNEL" >k.cu
    repairs half-as-bits -arch=sm_30 -ptx k.cu
    expect_equal "$(grep -o 'cvt\.[a-z0-9.]*f16[a-z0-9.]*' k.ptx | xargs)" 'cvt.rn.f16.f32 cvt.f32.f16'
    refused nvcc-safe -gencode arch=compute_60,code=sm_60 -gencode arch=compute_80,code=sm_80 -c k.cu
    echo '__global__ void k(float *f) { __half h = __float2half_rn(*f); }' >k.cu
    refused nvcc-safe -arch=sm_30 -ptx k.cu
    expect_no_err half-as-bits
}

test_a_half_in_a_short_beside_today_s_header_gets_a_warning() {
    printf '#include <cuda_fp16.h>\n%s\n' "$HALF_KERNEL" >k.cu
    ok nvcc-safe -arch=sm_30 -ptx k.cu
    expect_err 'warning: k.cu:2: .*\[half-as-value\]'
    sed -i 's/unsigned short/__half/' k.cu
    ok nvcc-safe -arch=sm_30 -ptx k.cu
    expect_no_err warning
}

test_only_a_prefetch_of_a_short_address_is_left_out() {
    cat >k.cu <<'EOF'
__global__ void k(int *p) {
    asm volatile("prefetch.global.L2 [%0];" ::"r"(p[0]));
    asm volatile("prefetch.global.L2 [%0];" ::"l"(p));
}
EOF
    ok nvcc-safe -arch=sm_90 -cubin k.cu
    ok nvcc-safe -arch=sm_52 -cubin k.cu
    "$NVCC" -arch=sm_75 -cubin k.cu -o bare.cubin 2>/dev/null && skip 'this ptxas takes such an address'
    expect_err 'k.cu:2: left out .*\[short-prefetch\]'
    echo '__global__ void k(int *p) { asm("ld.global.u32 %0, [%1];" : "=r"(p[1]) : "r"(p[0])); }' >k.cu
    refused nvcc-safe -arch=sm_52 -cubin k.cu
    expect_err '"l" operand'
}

# The overload is hidden from the host pass, where the toolkit still has a rival for it.
write_double_shuffle() {
    cat >k.cu <<'EOF'
#if __CUDA_ARCH__ >= 300
__device__ double __shfl_down(double v, unsigned d) {
    return __hiloint2double(__shfl_down(__double2hiint(v), d), __shfl_down(__double2loint(v), d));
}
__device__ double next(double v) { return __shfl_down(v, 1); }
#else
__device__ double next(double v) { return v; }
#endif
__global__ void k(double *p) { p[threadIdx.x] = next(p[threadIdx.x]); }
EOF
}

test_an_overloaded_shuffle_does_not_call_itself() {
    write_double_shuffle
    ok "$NVCC" -arch=sm_75 -ptx k.cu -o bare.ptx
    expect_equal "$(grep -c shfl.sync.down bare.ptx)" 0
    ok nvcc-safe -arch=sm_75 -ptx k.cu
    expect_rule overloaded-shuffles
    expect_equal "$(grep -c shfl.sync.down k.ptx)" 2

    sed -i '1a __device__ int __shfl_down(int, unsigned);' k.cu
    sed -i '$a __device__ int __shfl_down(int v, unsigned d) { return __shfl_down_sync(~0u, v, d); }' k.cu
    ok nvcc-safe -arch=sm_75 -ptx k.cu
    expect_no_err nvcc-safe
}

test_a_shuffle_of_the_project_s_own_type_goes_to_its_overload() {
    cat >k.cu <<'EOF'
__device__ uint2 __shfl(uint2 v, unsigned lane, unsigned width) {
    return make_uint2(__shfl((int)v.x, lane, width), __shfl((int)v.y, lane, width));
}
__global__ void k(uint2 *p) { *p = __shfl(*p, threadIdx.x + 1, 8); p->x += __shfl_xor(1, 1); }
EOF
    repairs warp-intrinsics -arch=sm_35 -ptx k.cu
    expect_equal "$(grep -c shfl.sync.idx k.ptx)" 2
}

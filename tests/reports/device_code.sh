# shellcheck shell=bash
# Calls between host and device code, and withdrawn intrinsics.

# shellcheck source=tests/reports/lib.sh
. "$ROOT/tests/reports/lib.sh"

test_vincentgong7_vg_alexeyab_darknet_13() {
    echo '__global__ void k(int *x) { *x = __shfl_xor(*x, 1); }' >k.cu
    cures nvcc -ptx k.cu
}

test_harvard_neutrino_prometheus_39() {
    echo '__global__ void k(float *x) { *x = int_as_float(1); }' >k.cu
    cures nvcc -arch=sm_50 -ptx k.cu
}

test_llnl_rajaproxies_15() {
    echo 'struct D { int ss() { return 1; } }; __global__ void k(D *d, int *x) { *x = d->ss(); }' >k.cu
    helps '__host__ __device__' nvcc -G -ptx k.cu
}

test_vernamlab_cuhe_8() {
    echo '__device__ int add() { return 1; } __host__ __device__ int both() { return add(); } int n = both();' >k.cu
    helps '__host__ __device__|__CUDA_ARCH__' nvcc -c k.cu
}

test_goofit_goofit_16() {
    echo 'struct C { __device__ C() {} }; void f() { C c; }' >k.cu
    helps '__host__ __device__' nvcc -c k.cu
}

test_bkainz_fetalreconstruction_12() {
    echo 'struct F { int operator()() { return 1; } }; template <class T> __device__ int use(T f) { return f(); }
__global__ void k(int *x) { *x = use(F()); }' >k.cu
    helps '__host__ __device__' nvcc -ptx k.cu
}

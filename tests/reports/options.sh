# shellcheck shell=bash
# Options and targets that nvcc refuses.

# shellcheck source=tests/reports/lib.sh
. "$ROOT/tests/reports/lib.sh"

test_nvidia_l2fwd_nv_2() {
    write_kernel k.cu
    cures nvcc -march=native -ptx k.cu
}

test_derryhub_bevformer_tensorrt_92() {
    with_toolkit 12.0
    printf '#include <cuda_fp16.h>\n__global__ void k(__half *x) { *x = __hdiv(x[1], x[2]); }\n' >k.cu
    NVCC_SAFE_TARGETS=86 cures nvcc -ptx k.cu
}

# FindCUDA defines TARGET_EXPORTS, whatever characters the target's name has.
test_flashlight_wav2letter_423() {
    echo 'namespace w2l { __global__ void k() {} }' >k.cu
    helps 'macro|_EXPORTS' nvcc -Dw2l-criterion-cuda_EXPORTS -ptx k.cu
}

test_lvaccaro_truecrack_3() {
    write_kernel k.cu
    cures nvcc --opencc-options -OPT:Olimit=0 -ptx k.cu
}

test_nvlabs_instant_ngp_916() {
    write_kernel k.cu
    helps 'second input' nvcc -forward-unknown-to-host-compiler -Xcompiler -fPIC stray -x cu -c k.cu -o k.o
}

test_chengzeyi_stable_fast_86() {
    with_toolkit 12.0
    echo '__global__ void k(short *x) { asm("add.f16 %0, %1, %1;" : "=h"(*x) : "h"(x[1])); }' >k.cu
    helps 'cannot build for sm_52' nvcc -gencode arch=compute_52,code=sm_52 -gencode arch=compute_80,code=sm_80 -fatbin k.cu
}

test_serveurpersocom_acestep_cpp_11() {
    with_toolkit 12.0
    write_kernel k.cu
    cures nvcc '--generate-code=arch=compute_89,code=[sm_89]' '--generate-code=arch=compute_121a,code=[sm_121a]' -fatbin k.cu
}

# shellcheck shell=bash
# Failures that resemble one with advice, and have another cause. Each stands beside the real thing.

# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

# advice_is RULE ARGS...: the call fails with the advice of that rule alone, or with `none`.
advice_is() {
    refused nvcc-safe "${@:2}"
    local rules
    rules=$(sed -n 's/^nvcc-safe: fix: .* \[\(.*\)\]$/\1/p' "$WORK/err" | sort -u)
    expect_equal "${rules:-none}" "$1"
}

write_calls() {
    printf 'void %s(void);\n' "$@" >main.c
    echo "int main(void) { $(printf '%s(); ' "$@")}" >>main.c
}

write_include() {
    echo "#include \"$1\"" >unit.cpp
}

test_functions_of_the_project_that_are_named_like_cudas() {
    find_toolkit
    write_calls cudaMallocWrapper cudaFreeAll cudaMemcpyToGpu cudaBlur_v2 cuInitialize cuArraySum cuLinkedList cuMemoryPool
    advice_is none run -- gcc main.c -L"$LIBRARIES" -lcudart
    local name
    for name in cudaMemcpy2DToArrayAsync_ptsz cudaStreamDestroy cudaPeekAtLastError; do
        write_calls "$name"
        advice_is missing-runtime run -- gcc main.c
    done
    for name in cuInit cuMemAlloc_v2 cuMemcpyHtoD_v2 cuArray3DCreate_v2 cuModuleLoadData cuTensorMapEncodeTiled; do
        write_calls "$name"
        advice_is missing-driver-library run -- gcc main.c
    done
    write_calls cudaStreamGetCaptureInfo_v3
    echo 'int unused;' | gcc -xc -shared - -o libcudart.so
    advice_is older-runtime run -- gcc main.c ./libcudart.so
}

test_libraries_of_the_project_that_are_named_like_cudas() {
    echo 'int main(void) {}' >main.c
    advice_is none run -- gcc main.c -lcudart_helpers -lcufile_utils -lcurandom -lnccl_ops
    ! gcc main.c -lnvinfer_plugin 2>/dev/null || skip "TensorRT is installed"
    advice_is missing-library run -- gcc main.c -lnvinfer_plugin
}

test_headers_of_the_project_that_are_named_like_cudas() {
    local header
    for header in cublas_utils.h cudnn_frontend.h cupti_tracer.h crt/screen.h cuda/include/blur.h; do
        write_include "$header"
        advice_is none -E unit.cpp
    done
    write_include cuda/include/cublas_v2.h
    advice_is toolkit-under-prefix -E unit.cpp
    write_include cutensor.h
    ! nvcc -E unit.cpp >/dev/null 2>&1 || skip "cuTENSOR is installed"
    advice_is missing-toolkit-library -E unit.cpp
    expect_err 'install libcutensor-dev'
}

test_a_merge_conflict_is_no_launch() {
    printf 'int f(int a) { return a\n<<<<<<< HEAD\n1; }\n' >unit.cpp
    advice_is none -c unit.cpp
    echo 'void k(); void f() { k<<<1, 1>>>(); }' >unit.cpp
    advice_is cuda-in-host-file -c unit.cpp
}

test_a_hidden_symbol_that_is_missing_needs_no_fpic() {
    find_toolkit
    echo '__attribute__((visibility("hidden"))) extern int n; int get(void) { return n; }' >part.c
    advice_is none run -- gcc -fPIC -shared part.c -L"$LIBRARIES" -lcudart
}

test_a_trait_that_cxx17_lacks_too() {
    printf '#include <type_traits>\nbool b = std::is_bounded_array_v<int>;\n' >unit.cpp
    advice_is none -std=c++14 -c unit.cpp
    printf '#include <type_traits>\nbool b = std::is_array_v<int>;\n' >unit.cpp
    advice_is standard-too-low -std=c++14 -c unit.cpp
}

test_an_instruction_that_no_variant_of_the_target_has() {
    nvcc --list-gpu-code | grep -qx sm_120 || skip "this toolkit has no sm_120"
    echo '__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }' >k.cu
    advice_is instruction-of-variant -arch=sm_90 -cubin k.cu
    advice_is instruction-of-other-family -arch=sm_120 -cubin k.cu
    echo '__global__ void k() { asm volatile("tcgen05.fence::before_thread_sync;"); }' >k.cu
    advice_is instruction-of-other-family -arch=sm_120 -cubin k.cu
}

# Cast to int, a byte's pointer changes its neighbours, and negative floats compare backwards.
test_an_atomic_is_cast_only_at_its_own_size() {
    echo '__global__ void k(float *x) { atomicMax(x, 1.f); }' >k.cu
    advice_is atomic-of-other-type -ptx k.cu
    expect_err 'only a 64-bit integer may be cast'
}

test_a_cmake_target_that_nobody_looked_for() {
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' 'project(p C)' 'add_executable(main main.c)' \
        'target_link_libraries(main CUDA::cudart)' >CMakeLists.txt
    echo 'int main(void) {}' >main.c
    advice_is cmake-missing-library run -- cmake -B build
    expect_err 'call find_package\(CUDAToolkit\)'
}

test_a_repair_that_did_not_help_is_not_given_as_the_cure() {
    echo 'int x = y;' >k.cu
    refused nvcc-safe -Xcompiler=-std=c++20 -ptx k.cu
    expect_err 'host-standard-20 was tried and undone, because it did not help'
    expect_no_err '^nvcc-safe: fix: '
}

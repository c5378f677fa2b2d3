# shellcheck shell=bash
# Host compilers that are missing or too new, and the C++ standard.

# shellcheck source=tests/reports/lib.sh
. "$ROOT/tests/reports/lib.sh"

# The stand-in says what the gcc of Ubuntu's toolkit package says.
test_huggingface_candle_2552() {
    add_program gcc sh -c 'echo "ERROR: No supported gcc/g++ host compiler found, but clang-14 is available." >&2; exit 1'
    write_kernel k.cu
    helps 'install g\+\+|ccbin' nvcc -ptx k.cu
}

test_ollama_ollama_8809() {
    with_toolkit 12.0
    with_gcc 14
    write_kernel k.cu
    cures nvcc -ptx k.cu
}

# Arch takes the check of the version out of the toolkit's header, as this macro does.
test_ggml_org_whisper_cpp_2250() {
    with_toolkit 12.0
    with_gcc 14
    write_kernel k.cu
    cures nvcc -D__NV_NO_HOST_COMPILER_CHECK -ptx k.cu
}

test_serveurpersocom_acestep_cpp_72() {
    with_gcc 16
    cmake_project CUDA
    cures cmake -B build -DCMAKE_CUDA_FLAGS=-D__NV_NO_HOST_COMPILER_CHECK
}

test_zju3dv_pvnet_79() {
    write_kernel k.cu
    helps 'ccbin|compiler-bindir' nvcc --compiler-bindir /opt/none/bin -ptx k.cu
}

test_signalkinetics_mito_codebase_3() {
    with_toolkit 12.9
    with_gcc 14
    echo '#include <utility>' >k.cu
    helps 'std=c\+\+1[47]' nvcc --std=c++11 -ptx k.cu
}

test_xpra_org_xpra_4281() {
    with_toolkit 12.0
    with_gcc 14
    write_kernel k.cu
    cures nvcc -std=c++17 --allow-unsupported-compiler -ptx k.cu
}

test_ggml_org_llama_cpp_10849() {
    with_toolkit 12.0
    with_gcc 14
    cmake_project CUDA
    cures cmake -B build -DCMAKE_CUDA_COMPILER="$NVCC" -DCMAKE_CUDA_FLAGS=-D__NV_NO_HOST_COMPILER_CHECK
}

test_autowarefoundation_autoware_universe_10880() {
    echo '#include <optional>' >k.cu
    cures nvcc -std=c++14 -Xcompiler -std=c++17 -ptx k.cu
}

test_cbuchner1_cudaminer_168() {
    write_kernel k.cu
    add_program nvcc "$NVCC"
    helps 'install g\+\+' env PATH="$WORK/programs" nvcc -gencode arch=compute_75,code=sm_75 -c k.cu
}

# The stand-in says what the gcc of Debian's toolkit package says.
test_beagle_dev_beagle_lib_120() {
    add_program gcc sh -c 'echo "ERROR: No supported gcc/g++ host compiler found, but clang-3.8 is available." >&2; exit 1'
    write_kernel k.cu
    helps 'install g\+\+' nvcc -ptx -arch compute_30 k.cu
}

test_netflix_vmaf_1408() {
    with_gcc 14
    find_toolkit
    printf '#include <cuda.h>\nint f(void *p, void **to) { return cuMemAlloc(to, 4) + cuMemFree(p) + helper(); }\n' >f.c
    cures gcc -std=c11 -I"$INCLUDE" -c f.c
}

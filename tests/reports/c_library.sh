# shellcheck shell=bash
# A C library that is newer than the toolkit.

# shellcheck source=tests/reports/lib.sh
. "$ROOT/tests/reports/lib.sh"

with_glibc_of_sid() {
    local glibc
    glibc=$(HOME=$USERS_HOME "$ROOT/tests/systems/c-library" sid) || skip "could not get Debian's C library"
    with_gcc "$1" "--sysroot=$glibc" -idirafter "$glibc/usr/include/x86_64-linux-gnu"
}

test_libraries_openly_fused_fusedkernellibrary_291() {
    with_toolkit 12.9
    with_glibc_of_sid 14
    mv "$WORK/programs/g++" "$WORK/programs/g++-14"
    with_glibc_of_sid 15
    write_kernel k.cu
    cures nvcc -ptx k.cu
}

test_xpra_org_xpra_3808() {
    with_toolkit 12.0
    with_glibc_of_sid 13
    write_kernel k.cu
    cures nvcc -std=c++11 --allow-unsupported-compiler -ptx k.cu
}

test_ggml_org_llama_cpp_22886() {
    with_glibc_of_sid 16
    cmake_project CUDA
    cures cmake -B build
}

test_ggml_org_llama_cpp_22668() {
    with_glibc_of_sid 15
    write_kernel k.cu
    cures nvcc -ccbin g++ -ptx k.cu
}

# shellcheck shell=bash
# `doctor`, with the real toolkit, CMake and make. The driver is a stand-in.

# fake_gpu CAPABILITY CUDA_VERSION: such as 86 12040.
fake_gpu() {
    mkdir -p driver
    cc -shared -fPIC -x c -o driver/libnvidia-ml.so.1 - <<END
#include <string.h>
int nvmlInit_v2(void) { return 0; }
int nvmlDeviceGetCount_v2(unsigned *count) { *count = 1; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, void *device) { return 0; }
int nvmlDeviceGetCudaComputeCapability(void *device, int *major, int *minor) { *major = $1 / 10; *minor = $1 % 10; return 0; }
int nvmlSystemGetDriverVersion(char *version, unsigned size) { strcpy(version, "999.1"); return 0; }
int nvmlSystemGetCudaDriverVersion(int *version) { *version = $2; return 0; }
END
    export LD_LIBRARY_PATH=$PWD/driver NVCC_SAFE_TARGETS=local
}

examine() {
    run nvcc-safe doctor --json "$@"
    cp "$WORK/out" "$WORK/findings"
    jq -r '.checks[] | "\(.status) \(.topic): \(.finding) | \(.fix)"' "$WORK/findings" >"$WORK/out"
}

# With nowhere to compile, doctor skips its trial, which is most of its time.
examine_quickly() {
    TMPDIR=/nowhere NVCC_SAFE_DIR=/dev/null/cache examine "$@"
}

apply_the_fix() {
    ok sh -c "$(jq -r 'first(.checks[].command | values)' "$WORK/findings")"
}

test_a_sound_setup_has_no_problem_and_is_left_as_it_was() {
    ok nvcc-safe doctor
    expect_out "^ok +toolkit +CUDA $CUDA_VERSION "
    expect_out "^ok +headers +CUDA $CUDA_VERSION"
    expect_out '^ok +compile '
    expect_out '^0 problems'
    expect_equal "$(ls -A "$TMPDIR")$(nvcc-safe log --json)" ""
}

test_the_driver_and_the_gpus_against_the_toolkit() {
    need_cuda 12.0
    fake_gpu 35 11040
    examine
    expect_status 1
    expect_out '^problem driver: 999.1 supports CUDA 11.4.*error 35.*install driver [0-9]+ or later'
    expect_out '^problem gpu: .*sm_35.* was dropped .*CUDA 11.8 or older'
    [[ $(nvidia-smi -L 2>&1) == GPU* ]] || expect_out '^problem run: the kernel did not run: error [0-9]+'

    fake_gpu 990 "${CUDA_VERSION%.*}000"
    examine_quickly
    expect_out '^warning gpu: .*sm_990.* is not known to CUDA'
    if [[ $CUDA_VERSION == *.0 ]]; then expect_out '^ok driver'; else expect_out '^warning driver: .*error 222'; fi
    NVCC_SAFE_TARGETS=80 examine_quickly
    expect_out '^warning gpu: .targets. leaves out sm_990'
}

test_a_dropped_gpu_is_given_a_toolkit_that_serves_it() {
    need_cuda 13.0
    fake_gpu 61 13000
    examine_quickly
    expect_out '^problem gpu: .*sm_61.* or older: (set NVCC_SAFE_CUDA=12|.nvcc-safe toolchain install 12.9)'
    NVCC_SAFE_CUDA=12.1 examine_quickly
    expect_out '^problem toolkit: .* asks for CUDA 12.1, which is not installed'
}

test_a_host_compiler_that_is_too_new() {
    ! toolkit_is_packaged || skip "a packaged toolkit does not take its gcc from PATH"
    mkdir bin
    printf '#!/bin/sh\nexec %s -U__GNUC__ -D__GNUC__=99 "$@"\n' "$(command -v gcc)" >bin/gcc
    chmod +x bin/gcc
    PATH=$PWD/bin:$PATH examine
    expect_out "^(warning|problem) host: CUDA $CUDA_VERSION refuses .*gcc versions later than [0-9]+"
}

test_headers_of_another_toolkit() {
    mkdir -p other/include
    echo '#define CUDART_VERSION  10020' >other/include/cuda_runtime_api.h
    CUDA_HOME=$PWD/other examine_quickly
    expect_status 1
    expect_out '^problem headers: CUDA_HOME leads to the headers of CUDA 10.2'
    cp other/include/cuda_runtime{_api,}.h
    NVCC_PREPEND_FLAGS="-I$PWD/other/include" examine
    expect_out '^problem headers: .*the headers that it finds are those of CUDA 10.2'
}

test_bad_settings_folders_and_compilers_are_findings() {
    NVCC_SAFE_NVCC=/nowhere/nvcc examine_quickly
    expect_status 1
    expect_out '^problem toolkit: /nowhere/nvcc does not exist'
    expect_out '^problem temporary: nvcc cannot write to /nowhere'
    expect_out '^warning cache: builds work, but are not logged'
    NVCC_SAFE_NVCC=/nowhere/nvcc NVCC_SAFE_DISABLE=on examine
    expect_out '^warning settings: .disable. is on'
    NVCC_SAFE_RETRIES=many examine
    expect_out '^problem settings: .*NVCC_SAFE_RETRIES'
    expect_out '^ok toolkit'
    run nvcc-safe doctor nowhere
    expect_status 2
}

test_a_full_and_noexec_temporary_folder() {
    unshare -rm mount -t tmpfs tmpfs "$TMPDIR" 2>/dev/null || skip "no file system can be mounted here"
    # shellcheck disable=SC2016 # the inner shell expands it
    NVCC_SAFE_NVCC=/nowhere run unshare -rm sh -c 'mount -t tmpfs -o size=1m,noexec tmpfs "$TMPDIR" && nvcc-safe doctor'
    expect_out '^problem +temporary .*almost full'
    expect_out '^warning +temporary .*noexec'
}

test_a_cmake_build_is_mended_by_the_printed_command() {
    write_kernel k.cu
    printf '%s\n' 'cmake_minimum_required(VERSION 3.12)' 'project(p CUDA)' 'add_library(k k.cu)' >CMakeLists.txt
    mkdir "b d"
    (cd "b d" && CUDACXX=$NVCC ok "$CMAKE" ..)
    PATH=${CMAKE%/*}:$PATH
    examine_quickly "b d"
    expect_out "^problem build: it does not go through nvcc-safe: CMAKE_CUDA_COMPILER is $NVCC"
    apply_the_fix
    examine_quickly "b d"
    expect_out '^ok build: it goes through'
    ok "$CMAKE" --build "b d"
    expect_equal "$(last_call .unit)" "$PWD/k.cu"
}

test_a_findcuda_build_is_mended_by_the_printed_command() {
    write_kernel k.cu
    printf '%s\n' 'cmake_minimum_required(VERSION 3.12)' 'project(p CXX)' 'find_package(CUDA REQUIRED)' \
        'cuda_add_library(k k.cu)' >CMakeLists.txt
    mkdir b
    (cd b && "$CMAKE" .. >/dev/null 2>&1) || skip "FindCUDA does not find this toolkit"
    PATH=${CMAKE%/*}:$PATH
    examine_quickly b
    expect_out '^problem build: .*CUDA_NVCC_EXECUTABLE is '
    apply_the_fix
    examine_quickly b
    expect_out '^ok build: it goes through'
    ok "$CMAKE" --build b
    expect_equal "$(last_call .unit)" "$PWD/k.cu"
}

test_a_meson_build_is_mended_by_the_printed_command() {
    need meson ninja
    write_kernel k.cu
    printf '%s\n' "project('p', 'cpp', 'cuda')" "static_library('k', 'k.cu')" >meson.build
    meson setup b >/dev/null 2>&1 || skip "Meson does not take this toolkit"
    examine_quickly b
    expect_out '^problem build: .*build.ninja runs .*nvcc .*native file'
    apply_the_fix
    expect_equal "$(last_call .unit)" ../k.cu
}

test_makefiles_and_ninja_files() {
    write_kernel k.cu
    # shellcheck disable=SC2016 # for make to expand
    printf 'NVCC ?= %s\nk.ptx: k.cu\n\t$(NVCC) -ptx k.cu\n' "$NVCC" >Makefile
    examine_quickly .
    expect_out "^problem build: .*Makefile runs $NVCC"
    apply_the_fix
    NVCC=nvcc-safe examine_quickly .
    expect_out '^ok build'
    NVCC_SAFE_NVCC=/nowhere examine .
    expect_out '^warning build: it went through nvcc-safe at .* but by itself it does not'

    mkdir n empty
    printf 'rule cuda_COMPILER\n command = %s -c in.cu\n' "$NVCC" >n/build.ninja
    examine_quickly n
    expect_out "^problem build: .*build.ninja runs $NVCC"
    sed -i "s|$NVCC|nvcc-safe|" n/build.ninja
    examine_quickly n
    expect_out '^ok build'
    examine_quickly empty
    expect_out '^problem build: .*has no CMakeCache.txt'
    (cd empty && refused nvcc-safe -c missing.cu)
    NVCC_SAFE_NVCC=/nowhere examine empty
    expect_out '^note build: .*but a call from it or below it went through nvcc-safe'
}

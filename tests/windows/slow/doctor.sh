# shellcheck shell=bash
# What `doctor` and `run` say of Visual Studio, with the real nvcc.exe.
# shellcheck source=tests/windows/set_up.sh
. "$ROOT/tests/windows/set_up.sh"

about_the_host() {
    jq -r '.checks[] | select(.topic == "host") | "\(.status): \(.finding): \(.fix)"' "$WORK/out" >"$WORK/host"
    mv "$WORK/host" "$WORK/out"
}

test_doctor_finds_msvc_or_says_how_to_install_it() {
    run outside_a_prompt doctor --json
    about_the_host
    expect_out '^problem: cl.exe is not on PATH.*Desktop development with C\+\+'
    studio_with 2022 14.44.35207
    run outside_a_prompt doctor --json
    about_the_host
    expect_out '^warning: cl.exe is not on PATH, so nvcc-safe gives nvcc .*14.44.35207'
}

test_doctor_names_an_installed_msvc_that_fits() {
    studio_with 2026 14.29.30133 14.44.35207 14.50.35717
    RELAY_MSVC=19.50.35717 run with_studios doctor --json
    about_the_host
    expect_out '^problem: CUDA 12.9 refuses .*-vcvars_ver=14.44'
}

test_the_cure_for_no_cuda_toolset_found() {
    studio_with 2022 14.44.35207
    run with_studios doctor --json
    about_the_host
    expect_out '^warning: .*No CUDA toolset found.*-G Ninja'
    expect_no_out preprocessor
    cp "$BUILD/windows/tests/toolkit/bin/nvcc.exe" cmake.exe
    orders all fail 'No CUDA toolset found.'
    refused with_studios run -- ./cmake.exe
    expect_err '^nvcc-safe: if CMake says "No CUDA toolset found": .*-G Ninja'

    touch '2022/MSBuild/Microsoft/VC/v170/BuildCustomizations/CUDA 12.9.props'
    run with_studios doctor --json
    expect_no_out 'No CUDA toolset'
    refused with_studios run -- ./cmake.exe
    expect_no_err 'nvcc-safe: .*No CUDA toolset'
}

# With the header of CUDA 13.2 that has the check.
test_the_preprocessor_that_cccl_needs() {
    need_toolkit 13.2
    cp -R "$REAL/cuda" cuda
    ln -s "$ENVIRONMENT/targets/x86_64-linux/include/cccl" cuda/include
    NVCC_SAFE_NVCC=$(native "$PWD/cuda/bin/nvcc.exe")
    export NVCC_SAFE_NVCC
    echo '#include <cccl/cuda/std/__cccl/preprocessor.h>' >>k.cu
    ok nvcc-safe -arch=sm_90 -c k.cu
    expect_rule msvc-preprocessor
    run nvcc-safe doctor --json
    about_the_host
    expect_out '^note: .*traditional preprocessor.*-Xcompiler=/Zc:preprocessor'
}

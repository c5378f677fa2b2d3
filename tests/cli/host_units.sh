# shellcheck shell=bash
# Under `run`, a host compiler's unit goes by the project that it lies in.

# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

test_a_host_unit_that_names_no_toolkit_is_repaired_in_a_cuda_project() {
    mkdir -p project/host project/gpu/kernels
    echo 'void f() throw(int) {}' >project/host/old.cpp
    touch project/gpu/kernels/k.cu
    refused nvcc-safe run -- g++ -c project/host/old.cpp
    touch project/Makefile
    repairs_host std-too-new g++ -c project/host/old.cpp
    refused nvcc-safe run -- sh -c 'g++ -c project/host/old.cpp 2>/dev/null'
    nvcc-safe run -- g++ -c project/host/old.cpp 2>/dev/null || fail 'a silent run is no probe'
    mkdir project/host/.git
    refused nvcc-safe run -- g++ -c project/host/old.cpp
    rm -r project/host/.git project/gpu/kernels/k.cu
    refused nvcc-safe run -- g++ -c project/host/old.cpp
}

test_a_host_unit_is_as_old_as_the_targets_of_its_project() {
    printf '#include <new>\nvoid f() { try { throw 1; } catch (std::bad_alloc) {} }\n' >a.cpp
    touch k.cu
    local compile=(g++ -std=c++11 -Wall -Werror -c a.cpp)
    echo 'ARCH = -arch=sm_35 -gencode arch=compute_80,code=sm_80' >Makefile
    refused nvcc-safe run -- "${compile[@]}"
    expect_err '  fix: .*\[newer-warnings\]'
    expect_no_err 'no rule matches'
    echo '# sm_35 was dropped' >Makefile
    refused nvcc-safe run -- "${compile[@]}"
    echo 'ARCH = -arch=sm_35' >Makefile
    repairs_host newer-warnings "${compile[@]}"
}

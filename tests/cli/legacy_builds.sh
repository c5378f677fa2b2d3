# shellcheck shell=bash
# What old makefiles and old C++ took for granted, and the summary of a build.
# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

write_object() {
    write_kernel k.cu
    echo 'int main(void) { return 0; }' >main.c
    "$NVCC" -c k.cu
}

test_link_flags_from_dryrun() {
    write_object
    local flags compiler
    flags=$("$NVCC" -dryrun k.cu 2>&1 | sed -n 's/.* LIBRARIES=//p')
    for compiler in g++ gcc; do
        repairs_host implied-runtime sh -c "$compiler main.c k.o $flags"
        ok ./a.out
    done
}

test_a_failed_link_of_cuda_objects_is_counted() {
    write_object
    refused nvcc-safe run -- g++ main.c k.o
    expect_err 'undefined.*__cudaRegisterFatBinary'
    expect_err 'summary: 1 compiler call, 0 repaired, .* 1 failed'
    expect_err 'failed: .*undefined'
    [[ $(tail -n 1 "$WORK/err") == *'next: apply the fix for the first error'*'nvcc-safe show 1'* ]] || fail "it does not end with the next step"
    refused nvcc-safe run -- g++ main.c k.o -lno-such-library
    expect_err '1 failed'
    refused nvcc-safe run -- g++ main.c -lno-such-library
    expect_err 'compiled no CUDA code'
    expect_err 'next: the command failed outside its CUDA calls'
}

test_early_options() {
    write_kernel k.cu
    repairs 'early-register-limit open64-tuning debug-level' -po maxrregcount=32 -OPT:unroll_size=9 -G0 -dryrun -c k.cu
    expect_err 'ptxas.*maxrregcount=32'
    repairs open64-tuning -Xopencc -OPT:unroll_size=9 -ptx k.cu
    refused nvcc-safe -po other=1 -ptx k.cu
    ok nvcc-safe -O2 -DOPT:1 -dryrun -c k.cu
    expect_equal "$(last_rules)" ''
}

test_the_note_on_many_dead_targets_is_short() {
    write_kernel k.cu
    ok nvcc-safe -gencode arch=compute_13,code=sm_13 -gencode arch=compute_20,code=sm_20 -dryrun -c k.cu
    expect_err 'replaced sm_13, sm_20 by [^(]*\[dead-target\]'
}

test_names_that_the_c_library_lost() {
    cat >old.cpp <<'END'
#include <float.h>
#include <math.h>
#include <sys/sysctl.h>
#include <sys/types.h>
#include <xlocale.h>
int main() { return HUGE != FLT_MAX || pow10(2) != 100 || major(makedev(3, 4)) != 3; }
END
    repairs 'libc-headers libc-huge libc-powers libc-device-numbers' old.cpp -o old
    expect_err 'warning: .*HUGE is not declared'
    ok ./old
    refused nvcc-safe -std=c++20 -c old.cpp
    echo 'float f() { return pow10; }' >variable.cpp
    refused nvcc-safe -c variable.cpp
    expect_no_err libc-powers
}

test_werror_and_warnings_that_are_newer_than_the_code() {
    local old=(-arch=sm_35 -Xcompiler '-Wall,-Werror' -c)
    printf '#include <memory>\nint f(int a) { std::auto_ptr<int> p; if (a)\n  a++;\n  a++;\n return a; }\n' >old.cpp
    repairs 'newer-deprecations newer-warnings' "${old[@]}" old.cpp
    expect_err 'warning: .*deprecated'
    refused nvcc-safe -arch=sm_90 -Xcompiler -Wall,-Werror -c old.cpp
    printf '__attribute__((deprecated)) int own();\nint g() { return own(); }\n' >>old.cpp
    refused nvcc-safe "${old[@]}" old.cpp
    echo 'void f() { int unused; }' >unused.cpp
    refused nvcc-safe "${old[@]}" unused.cpp
    expect_no_err newer-
}

test_werror_and_what_the_toolkit_deprecated() {
    need_cuda 13.0
    echo '__global__ void k(float *v) { double4 wide = {*v}; *v = wide.x; }' >k.cu
    repairs newer-toolkit-deprecations -arch=sm_35 -Werror all-warnings -ptx k.cu
    printf '[[deprecated]] __device__ void own() {}\n__global__ void m() { own(); }\n' >>k.cu
    refused nvcc-safe -arch=sm_35 -Werror all-warnings -ptx k.cu
}

test_the_toolkit_s_undefined_macros_do_not_bury_an_error() {
    ! toolkit_is_packaged || skip "gcc does not warn about system headers"
    write_kernel k.cu
    repairs toolkit-undef -Xcompiler -Wundef,-Werror -c k.cu
    expect_no_err 'is not defined'
    echo 'int x = misspelt;' >>k.cu
    refused nvcc-safe -Xcompiler -Wundef,-Werror -c k.cu
    expect_err misspelt
    expect_no_err 'is not defined'
}

test_a_failure_outside_the_cuda_calls() {
    write_kernel k.cu
    refused nvcc-safe run -- sh -c 'nvcc -arch=sm_35 -ptx k.cu; false'
    expect_err 'next: the command failed outside its CUDA calls'
    expect_no_err 'nvcc-safe check'
}

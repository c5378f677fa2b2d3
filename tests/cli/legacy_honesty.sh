# shellcheck shell=bash
# A repair needs evidence, hides no error, and is remembered only while it is needed.
# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

# Needs a repair on every toolkit that we support, and compiles in a moment.
write_old() {
    printf '#include <cuda.h>\n#include "target.h"\nint target = TARGET;\n' >old.c
    echo '#define TARGET CU_TARGET_COMPUTE_20' >target.h
}

test_code_that_builds_is_untouched() {
    cat >fine.c <<'END'
struct own { int clockRate; } texture;
static int cudaThreadSynchronize(void) { return texture.clockRate; }
int f(void) { return cudaThreadSynchronize(); }
END
    ok nvcc-safe -c fine.c
    expect_no_err '^nvcc-safe'
    expect_equal "$(last_call '[.attempts, (.changes | length)] | join(" ")')" '1 0'
}

test_a_wrong_call_of_another_function_is_not_tried_again() {
    printf 'int f(int);\nint g(void) { return f(); }\n' >wrong.c
    refused nvcc-safe -c wrong.c
    expect_equal "$(last_call .attempts)" 1
}

test_the_errors_that_still_stand_are_shown() {
    need_cuda 12.0
    write_old
    echo 'int broken = misspelt;' >>old.c
    refused nvcc-safe -c old.c
    expect_err 'old.c:4:.*misspelt'
    expect_err 'remain after these repairs: constants-12'
    expect_no_err 'error.*CU_TARGET'
}

test_a_repair_whose_header_fails_is_taken_back() {
    echo 'int f(void) { return cudaLaunch(0); }' >old.cpp
    refused nvcc-safe -Dconfigured=+ -c old.cpp
    expect_err 'old.cpp:1:.*cudaLaunch'
    expect_err 'launch-api was tried and undone'
    expect_no_err 'launch_api\.h'
}

test_a_lower_standard_that_does_not_help_is_taken_back() {
    printf '#include <iostream>\nbool good() { return std::cin; }\nauto modern = [] {};\n' >new.cpp
    refused nvcc-safe -c new.cpp
    expect_err 'new.cpp:2:.*error'
    expect_no_err 'new.cpp:3:'
}

test_a_repair_can_be_turned_off() {
    need_cuda 12.0
    write_old
    ok nvcc-safe -c old.c
    NVCC_SAFE_SKIP=constants-12 refused nvcc-safe -c old.c
}

test_repairs_are_remembered_until_a_header_is_ported() {
    need_cuda 12.0
    mkdir 'a b'
    write_old
    mv target.h 'a b'
    ok nvcc-safe -I'a b' -c old.c
    expect_equal "$(last_call .attempts)" 2
    touch old.c
    ok nvcc-safe -I'a b' -c old.c
    expect_equal "$(last_call .attempts) $(last_rules)" '1 constants-12'

    sed -i s/_20/_80/ 'a b/target.h'
    ok nvcc-safe -I'a b' -c old.c
    expect_equal "$(last_call .attempts) $(last_rules)" '1 '
}

test_a_header_that_only_device_code_reads_counts_too() {
    need_cuda 12.0
    printf '#ifdef __CUDA_ARCH__\n#include "device.h"\n#endif\n' >k.cu
    echo '__global__ void k(float *f) { *f = saturate(*f); }' >device.h
    ok nvcc-safe -ptx k.cu
    ok nvcc-safe -ptx k.cu
    expect_equal "$(last_call .attempts) $(last_rules)" '1 early-intrinsics'
    sed -i s/saturate/__saturatef/ device.h
    ok nvcc-safe -ptx k.cu
    expect_equal "$(last_rules)" ''
}

test_dependency_files_stay_right() {
    find_toolkit
    printf '#include <cuda_runtime.h>\n#include "kind.h"\n' >old.c
    echo 'int kind(struct cudaPointerAttributes *a) { return a->memoryType; }' >kind.h
    mkdir made
    cat >Makefile <<END
all: made/host.o made/device.o
made/host.o: old.c; gcc -MMD -I$INCLUDE -c old.c -o \$@
made/device.o: old.c; nvcc -x cu -MD -c old.c -o \$@
-include made/*.d
END
    ok nvcc-safe run -- make
    ok nvcc-safe clean
    ok make -q
    touch -d tomorrow kind.h
    run make -n
    expect_out host.o
    expect_out device.o
    expect_equal "$(echo *)" 'Makefile kind.h made old.c'
}

test_the_unit_s_own_macros_come_before_a_repair_s_header() {
    find_toolkit
    cat >old.c <<'END'
/*
#define _XOPEN_SOURCE 500
*/
#ifndef _GNU_SOURCE
#define _GNU_SOURCE /* for strcasestr */
#endif
#include <string.h>
#ifdef FAST
#define NDEBUG
#endif
#define CUDA_API_PER_THREAD_DEFAULT_STREAM 1
#include <assert.h>
#include <cuda_runtime.h>
char *find(const char *text) { assert(text); return strcasestr(text, "x"); }
int go(void) { return cudaMemset(0, 0, 1) || cudaLaunch(0); }
END
    local compiler
    for compiler in gcc nvcc; do
        ok nvcc-safe run -- "$compiler" -I"$INCLUDE" -c old.c
        expect_no_err 'warning: '
        expect_err 'added -D_GNU_SOURCE=; added -DCUDA_API_PER_THREAD_DEFAULT_STREAM=1 \[early-macros\]'
        ok nm old.o
        expect_out cudaMemset_ptds
        expect_out __assert_fail
    done
    ok nvcc-safe run -- gcc -I"$INCLUDE" -D_GNU_SOURCE -Werror -c old.c
    expect_no_err 'added -D_GNU'
}

test_remembered_repairs_that_fail_are_forgotten() {
    echo 'int helper(void); int main(void) { return helper(); }' >main.c
    echo 'int helper(void) { return 0; }' >helper.c
    gcc -c helper.c -o part.o
    ok nvcc-safe run -- gcc main.c part.o -L. -lcutil -o app
    expect_rule removed-libraries
    ar rc libcutil.a part.o
    gcc -xc -c /dev/null -o part.o
    ok nvcc-safe run -- gcc main.c part.o -L. -lcutil -o app
}

test_refusals_reach_c_and_every_spelling() {
    need_cuda 12.0
    echo 'int main(void) { return cusparseScsrsv_solve(0) + cudaBindTexture(0); }' >old.c
    run nvcc-safe -c old.c
    if [[ -f old.o ]]; then
        refuses cusparse-gone old.o -o app
        expect_err '\[texture-binding-in-c\]'
    fi
    echo 'int f(void) { return cudaProfilerInitialize(0, 0, cudaCSV); }' >profile.c
    refuses profiler-initialize -c profile.c
    echo 'int f() { return cudnnRNNForwardInference(0); }' >net.cpp
    refuses cudnn-gone -c net.cpp
    # CUDA 12.0 only warns.
    cuda_at_least 12.9 || return 0
    refuses 32-bit -m32 -c old.c
    refuses 32-bit --machine 32 -c old.c
}

test_a_forgotten_variable_is_not_made_a_function() {
    echo 'int f() { return read ? 1 : 0; }' >typo.cpp
    refused nvcc-safe -c typo.cpp
    echo 'int f() { return read(0, 0, 0); }' >call.cpp
    repairs header-unistd -c call.cpp
}

test_own_definitions_are_repaired_in_cxx03_too() {
    cat >own.cu <<'END'
__device__ double atomicAdd(double *sum, double value) { return *sum += value; }
__global__ void k(double *d, int *i) { atomicAdd(d, 1.0), atomicAdd(i, 1), atomicCAS(i, 0, 1); }
END
    repairs own-atomics -std=c++03 -arch=sm_75 -c own.cu
    ok nvcc-safe -std=c++03 -arch=sm_75 -ptx own.cu -o own.ptx
    ok cat own.ptx
    expect_out '(atom|red).*add\.u32'
    expect_out 'atom.*cas'
    expect_no_out 'atom.*f64'
}

test_a_foreseen_repair_that_clashes_is_taken_back() {
    mkdir -p pack/include system
    printf '[twice]\nreason = it is gone\ndriver = nvcc host\nsource = \\btwice\\b\naction = include twice.h\n' >pack/twice.rules
    echo 'inline int twice(int x) { return x + x; }' | tee pack/include/twice.h >system/library.h
    printf '#include <library.h>\nint f() { return twice(1); }\n' | tee a.cu >a.cpp
    export NVCC_SAFE_RULES=$PWD/pack
    ok nvcc-safe -isystem system -ptx a.cu
    expect_no_err twice
    ok nvcc-safe run -- g++ -isystem system -c a.cpp
    : >system/library.h
    repairs twice -isystem system -ptx a.cu
}

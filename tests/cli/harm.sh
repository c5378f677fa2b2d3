# shellcheck shell=bash
# No repair hides an error, changes a meaning or goes stale.
# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

test_errors_stand() {
    JOBS=1 ok "$ROOT/tests/harm/errors-stand" 16
    expect_out 'modern-stands'
    expect_out 'old-stands'
}

test_valid_stays_the_same() {
    need_cuda 12.0
    JOBS=1 ok "$ROOT/tests/harm/valid-stays" 4
    expect_out ' 4 same'
}

test_a_forgotten_include_is_forgiven_only_in_code_that_may_be_old() {
    echo 'float most = FLT_MAX;' >k.cpp
    repairs header-float -c k.cpp
    NVCC_SAFE_LEGACY=off repairs header-float -c k.cpp
    NVCC_SAFE_LEGACY=on repairs header-float -std=c++17 -c k.cpp
    refused nvcc-safe -std=c++17 -c k.cpp
    expect_err 'header-float, because this code does not look old.*it names C\+\+17'
    expect_err 'fix: .*#include <float.h>.*\[header-float\]'
    expect_equal "$(last_call .attempts)" 1
    printf '#include <cuda.h>\nint old = CU_TARGET_COMPUTE_20;\n' >>k.cpp
    repairs 'header-float constants-12' -std=c++17 -c k.cpp
}

test_narrowing_is_forgiven_with_a_warning_and_only_before_cxx11() {
    echo 'char small[] = {300};' >k.cpp
    NVCC_SAFE_QUIET=on repairs narrowing -c k.cpp
    expect_err 'warning: k.cpp:1: .*truncated'
    refused nvcc-safe -std=c++11 -c k.cpp
    NVCC_SAFE_LEGACY=off refused nvcc-safe -c k.cpp
}

test_what_a_low_standard_breaks_in_the_toolkit_is_no_narrowing() {
    need_cuda 13.0
    echo '#include <thrust/device_vector.h>' >k.cpp
    echo 'FLAGS = -arch=sm_35' >Makefile
    touch kernel.cu
    ok nvcc-safe run -- g++ -std=c++11 "-I$(toolkit_root)/include" -c k.cpp
    expect_rule std-too-low
    expect_no_err narrowing
}

test_a_forgiving_flag_does_not_pass_other_errors() {
    printf 'enum { MASK = -1 << 5 };\nint *lost(int n) { return n; }\n' >k.cpp
    refused nvcc-safe -c k.cpp
    expect_err 'k.cpp:2:.*error'
    printf '#if MISSPELT\n#endif\n' >cuda_util.h
    echo '#include "./cuda_util.h"' >own.c
    refused nvcc-safe -Xcompiler -Werror=undef -c "$PWD/own.c"
    expect_equal "$(last_rules)" ''
}

test_a_name_is_supplied_only_where_it_is_called() {
    printf 'struct F { int read(); };\nint f(F &g) { /* read */ return g.read() + read(0, 0, 0); }\n' >k.cpp
    NVCC_SAFE_QUIET=on repairs header-unistd -c k.cpp
    expect_err 'warning: k.cpp:2: read is not declared'
    echo 'int g() { return !link; }' >>k.cpp
    refused nvcc-safe -c k.cpp
    expect_err 'k.cpp:3:.*link'
}

test_an_early_intrinsic_is_supplied_with_a_warning_also_when_remembered() {
    need_cuda 12.0
    echo '__global__ void k(float *f) { *f = saturate(*f); }' >k.cu
    touch -d yesterday k.cu
    local attempts
    for attempts in 2 1; do
        ok nvcc-safe -ptx k.cu
        expect_err 'warning: k.cu:1: saturate is not declared'
        expect_equal "$(last_call .attempts)" $attempts
    done
}

test_a_shuffle_that_lost_its_sync_is_an_error() {
    echo '__global__ void k(int *v) { *v = __shfl_down(0xffffffff, *v, 1); }' >k.cu
    refused nvcc-safe -arch=sm_80 -ptx k.cu
    expect_err 'error.*__shfl_down'
}

test_a_repair_that_leaves_more_errors_is_taken_back() {
    printf '[wide]\nreason = r\nundeclared = WIDE\naction = add -DWIDE=1 -Dlength=2\n' >my.rules
    printf 'int a = WIDE;\nint f(int length);\nint g(int length);\n' >k.c
    NVCC_SAFE_RULES=my.rules refused nvcc-safe -c k.c
    expect_err 'k.c:1:.*WIDE'
    expect_no_err 'k.c:2'
    expect_err 'wide was tried and undone'
}

test_errors_behind_a_missing_header_are_no_repair_s_doing() {
    printf '#include <helper_string.h>\nint a = one;\nint b = two;\n' >k.c
    refused nvcc-safe -c k.c
    expect_err 'k.c:3:.*two'
    expect_no_err 'undone'
}

test_a_repair_that_mends_nothing_leaves_the_first_words() {
    need_cuda 13.0
    printf '#include <cuda_runtime.h>\nvoid f(cudaMemLocation l) { cudaMemPrefetchAsync(0, 0, l, 0, 1.5); }\n' >k.cpp
    refused "$NVCC" -c k.cpp
    local first
    first=$(<"$WORK/err")
    refused nvcc-safe -c k.cpp
    expect_equal "$(grep -v ^nvcc-safe "$WORK/err")" "$first"
}

test_a_repair_does_not_stand_in_for_the_runtime_s_forgotten_header() {
    echo 'bool f() { return cudaLaunch(0) == cudaSuccess; }' >k.cpp
    refused nvcc-safe -c k.cpp
    expect_err 'error.*cudaSuccess'
    repairs launch-api -include cuda_runtime.h -c k.cpp
}

write_old() {
    printf '#include <cuda.h>\nint old_target = CU_TARGET_COMPUTE_20;\n' >"$1"
}

test_every_attempt_gets_the_whole_of_a_pipe() {
    need_cuda 12.0
    write_old old.c
    ok nvcc-safe -x c -c /dev/stdin -o a.o < <(cat old.c)
    ok nvcc-safe -x c -c <(cat old.c) -o b.o
    ok nvcc-safe -include <(echo 'int old_target_too;') -c old.c -o c.o
    expect_equal "$(nm a.o b.o c.o | grep -c old_target)" 4
    mkfifo named.c
    cat old.c >named.c &
    refused timeout 20 nvcc-safe -Xcompiler -fno-diagnostics-show-caret,-fno-show-column -c named.c
    expect_err 'error.*CU_TARGET_COMPUTE_20'
}

test_a_probe_is_repaired_only_where_the_whole_build_is() {
    need_cuda 12.0
    write_old conftest.c
    refused nvcc-safe -c conftest.c
    ok nvcc-safe run -- nvcc -c conftest.c
    echo 'int unit;' >conftest.c
    ok nvcc-safe -fPIC -c conftest.c
}

test_a_remembered_repair_yields_to_a_header_that_appears() {
    need_cuda 12.0
    mkdir -p last first/lib second/lib
    printf '#include <helper_string.h>\n#include <lib/target.h>\n' >k.c
    write_old second/lib/target.h
    touch -d yesterday k.c second/lib/target.h
    local command=(nvcc-safe -Ifirst -Isecond -Xcompiler '-idirafter,last' -c k.c)
    ok "${command[@]}"
    ok "${command[@]}"
    expect_equal "$(last_call .attempts)" 1
    touch -d yesterday last/helper_string.h
    ok "${command[@]}"
    expect_equal "$(last_rules)" constants-12
    touch first/lib/target.h
    ok "${command[@]}"
    expect_equal "$(last_rules)" ''
}

test_make_goes_on_when_a_repair_s_header_is_gone() {
    find_toolkit
    mkdir -p pack/include
    echo '#define ONE 1' >pack/include/one.h
    printf '[one]\nreason = r\ndriver = nvcc host\nundeclared = ONE\naction = include one.h\n' >pack/one.rules
    echo 'int one = ONE;' >k.c
    # shellcheck disable=SC2016 # for make
    printf '%s\n' 'all: a.o b.o' 'a.o: k.c; nvcc -MMD -c k.c -o $@' 'b.o: k.c; gcc -MD -c k.c -o $@' '-include *.d' >Makefile
    NVCC_SAFE_RULES=$PWD/pack ok nvcc-safe run -- make
    mv pack moved
    NVCC_SAFE_RULES=$PWD/moved ok nvcc-safe run -- make
    expect_equal "$(grep -l moved/include a.d b.d | xargs)" 'a.d b.d'
    ok nvcc-safe -fPIC -DONE -MMD -c k.c
    expect_equal "$(last_rules)" bare-host-flag
}

# stand_in_driver GPU...: NVML lists them all, and libcuda the one that CUDA_VISIBLE_DEVICES names.
stand_in_driver() {
    mkdir -p driver
    cc -shared -fPIC -DGPUS="$(IFS=, && echo "$*")" "$ROOT/tests/harm/driver.c" -o driver/libcuda.so.1
    cp driver/libcuda.so.1 driver/libnvidia-ml.so.1
    export LD_LIBRARY_PATH=$PWD/driver
}

test_native_means_the_visible_gpus() {
    write_kernel k.cu
    stand_in_driver 80 90
    CUDA_VISIBLE_DEVICES=0 NVCC_SAFE_TARGETS=local ok nvcc-safe -arch=native -fatbin k.cu
    [[ $(codes_in k.fatbin) == *'sm_80 sm_90' ]] || fail "it holds $(codes_in k.fatbin)"
}

test_a_cache_knows_what_native_meant() {
    need ccache
    write_kernel k.cu
    touch -d yesterday k.cu
    stand_in_driver 80 90
    export NVCC_SAFE_LAUNCHER=ccache
    CUDA_VISIBLE_DEVICES=0 ok nvcc-safe -arch=native -c k.cu
    CUDA_VISIBLE_DEVICES=1 ok nvcc-safe -arch=native -c k.cu
    expect_equal "$(codes_in k.o)" sm_90
}

test_remembered_gpus_belong_to_one_boot() {
    [[ ! -e /dev/nvidiactl && ! -e /dev/dxg ]] || skip "the driver's own files are in the key here"
    echo 'int unit;' >k.c
    stand_in_driver 80
    NVCC_SAFE_TARGETS=local ok nvcc-safe -c k.c
    grep -rqa "gpus .* $(</proc/sys/kernel/random/boot_id)" "$CACHE" || fail "the key lacks the boot"
}

# shellcheck shell=bash
# What ends up in the binary, for each kind of target that a project names and a user wants.

compile_for() {
    local wanted=$1
    shift
    [[ -e k.cu ]] || write_kernel k.cu
    NVCC_SAFE_TARGETS=$wanted ok nvcc-safe "$@" k.cu -o k.o
}

test_a_newer_gpu_reuses_the_projects_ptx() {
    compile_for '8.9; sm_90' -c -gencode arch=compute_75,code=sm_75 -gencode arch=compute_80,code=compute_80
    expect_equal "$(codes_in k.o)" "compute_80 sm_75 sm_89 sm_90"
    expect_equal "$(last_call '[.stages[] | select(.stage == "cicc").arch] | sort | tostring')" '[75,80]'
}

test_a_covered_gpu_changes_nothing() {
    compile_for 86 -c -gencode arch=compute_80,code=sm_80
    expect_no_err
    expect_equal "$(codes_in k.o)" sm_80
}

test_an_older_gpu_is_compiled_afresh() {
    compile_for 75 -c -arch=sm_86
    expect_equal "$(codes_in k.o)" "compute_86 sm_75 sm_86"
}

test_the_default_target_stays() {
    write_kernel k.cu
    "$NVCC" -c k.cu -o bare.o 2>/dev/null
    compile_for 90 -c
    expect_equal "$(codes_in k.o)" "$(codes_in bare.o) sm_90"
}

test_keywords_and_suffixes() {
    need_cuda 12.0
    compile_for 87 -fatbin -arch=all-major
    [[ $(codes_in k.o) == *"sm_80 sm_87 sm_90"* ]]
    compile_for 80 -fatbin -gencode arch=compute_90a,code=sm_90a
    [[ $(codes_in k.o) == "sm_80 sm_90"* ]]
    compile_for 90 -fatbin -arch=native
    [[ $(codes_in k.o) == *sm_90* ]]
}

test_with_no_gpu_the_result_gets_ptx() {
    ! nvidia-smi -L 2>/dev/null | grep -q '^GPU ' || skip "this machine has a GPU"
    compile_for local -fatbin -gencode arch=compute_80,code=sm_80
    expect_equal "$(codes_in k.o)" "compute_80 sm_80"
}

test_a_gpu_newer_than_the_toolkit_gets_ptx() {
    compile_for 150 -fatbin -gencode arch=compute_80,code=sm_80
    expect_equal "$(codes_in k.o)" "compute_80 sm_80"
}

test_a_gpu_older_than_the_toolkit_gets_a_warning() {
    need_cuda 12.0
    NVCC_SAFE_QUIET=on compile_for 35 -fatbin -arch=sm_80
    expect_err 'warning: k.cu has no code for sm_35: sm_35 needs CUDA 11.8 or older'
    expect_err 'error 209.*\[uncovered-gpu\]'
    NVCC_SAFE_STRICT=on NVCC_SAFE_TARGETS=35 refused nvcc-safe -c k.cu -o strict.o
    [[ ! -e strict.o ]]
}

test_dead_targets_are_dropped_or_replaced() {
    compile_for none -fatbin -gencode arch=compute_30,code=sm_30 -gencode arch=compute_80,code=sm_80
    expect_err 'dropped sm_30 \(sm_30 needs CUDA 10.2 or older\)'
    expect_equal "$(codes_in k.o)" sm_80
    compile_for 90 -fatbin -arch=compute_20 '-code="sm_20,sm_21"'
    [[ $(codes_in k.o) == compute_*sm_90 ]]
    compile_for none -fatbin -arch=sm_20 -arch=sm_80
    expect_equal "$(codes_in k.o)" "compute_80 sm_80"
}

test_a_future_target_is_dropped_but_a_probe_hears_no() {
    ! cuda_at_least 12.8 || skip "it takes a toolkit that lacks a target we know; tests/unit has the logic"
    compile_for none -fatbin -gencode arch=compute_80,code=sm_80 -gencode arch=compute_120,code=sm_120
    expect_err 'sm_120 needs CUDA 12.8 or newer'
    refused nvcc-safe -arch=sm_120 -x cu -c /dev/null
    expect_no_err nvcc-safe:
}

test_single_target_modes() {
    local both=(-gencode 'arch=compute_80,code=sm_80' -gencode 'arch=compute_86,code=sm_86')
    compile_for 90 -ptx "${both[@]}"
    grep -q '^.target sm_80' k.o
    compile_for 86 -cubin "${both[@]}"
    expect_equal "$(codes_in k.o)" sm_86
    compile_for 90 -cubin -arch=sm_30
    expect_equal "$(codes_in k.o)" sm_90
    compile_for 90 -E -arch=sm_30
    compile_for 90 -M -arch=sm_80
    expect_no_err
}

test_a_specific_target_loses_its_plain_pass_only_when_that_fails() {
    need_cuda 12.9
    compile_for none -fatbin -arch=sm_90a
    expect_no_err
    echo '__global__ void k() { asm volatile("wgmma.fence.sync.aligned;"); }' >k.cu
    compile_for none -fatbin -arch=sm_90a
    expect_equal "$(codes_in k.o)" "compute_90a sm_90a"
}

test_link_time_optimisation() {
    cp "$ROOT"/tests/cli/projects/sources/*.cu .
    export NVCC_SAFE_TARGETS=80,90
    # A toolkit without libnvvm cannot make such a link.
    echo 'int main() {}' >probe.cu
    "$NVCC" -dlto -arch=sm_86 probe.cu 2>/dev/null || {
        need_toolkit 12.9
        export NVCC_SAFE_NVCC=$ENVIRONMENT/bin/nvcc
    }
    ok nvcc-safe -dlto -arch=sm_86 -dc main.cu square.cu
    expect_equal "$(codes_in main.o)" "compute_86 lto_80 lto_86"
    ok nvcc-safe -dlto -arch=sm_86 -dlink main.o square.o -o link.o
    expect_equal "$(codes_in link.o)" "sm_80 sm_86 sm_90"
}

test_code_that_cannot_compile_for_an_added_gpu() {
    echo '__global__ void k(unsigned *v) { *v = __reduce_add_sync(~0u, *v); }' >k.cu
    compile_for 75,90 -fatbin -arch=sm_80
    expect_equal "$(codes_in k.o)" "compute_80 sm_80 sm_90"
    expect_err 'warning: k.cu has no code for sm_75: .*__reduce_add_sync'
    expect_err 'error 209.*\[uncovered-gpu\]'
    expect_no_err '^k.cu'
    NVCC_SAFE_STRICT=on NVCC_SAFE_TARGETS=75 refused nvcc-safe -fatbin -arch=sm_80 k.cu
    expect_err '__reduce_add_sync'
}

test_an_error_of_the_projects_own_is_not_blamed_on_an_addition() {
    echo '__global__ void k() { oops(); }' >k.cu
    NVCC_SAFE_TARGETS=90 refused nvcc-safe -arch=sm_80 -c k.cu
    expect_equal "$(last_call .attempts)" 1
    NVCC_SAFE_TARGETS=75 refused nvcc-safe -arch=sm_80 -c k.cu
    expect_equal "$(grep -c '"oops" is undefined' "$WORK/err")" 1
    expect_no_err 'nvcc-safe: warning'
}

test_thrust_units_link_when_only_one_gets_the_added_target() {
    # Types in the libraries' own namespaces, without the minute that their other headers take.
    local shared='#include <thrust/detail/config.h>
#include <cub/config.cuh>
THRUST_NAMESPACE_BEGIN struct place; THRUST_NAMESPACE_END
CUB_NAMESPACE_BEGIN struct none {}; CUB_NAMESPACE_END
void fill(thrust::place *where, cub::none);'
    printf '%s\nint main() { fill(nullptr, {}); }\n' "$shared" >main.cu
    printf '%s\nvoid fill(thrust::place *, cub::none) {}\n%s\n' "$shared" \
        '__global__ void k(unsigned *v) { *v = __reduce_add_sync(~0u, *v); }' >fill.cu
    export NVCC_SAFE_TARGETS=75
    ok nvcc-safe -arch=sm_80 -c fill.cu
    expect_err 'no code for sm_75'
    ok nvcc-safe -arch=sm_80 -c main.cu
    expect_equal "$(codes_in main.o)" "compute_80 sm_75 sm_80"
    ok nvcc-safe -arch=sm_80 main.o fill.o
    # The Thrust of CUDA 12.0 does not have the list in its names yet.
    cuda_at_least 12.9 || return 0
    NVCC_SAFE_SKIP=thrust-names ok nvcc-safe -arch=sm_80 -c main.cu
    refused nvcc-safe -arch=sm_80 main.o fill.o
    expect_err 'undefined reference to .fill'
}

test_a_device_link_adds_only_what_every_input_holds() {
    cp "$ROOT"/tests/cli/projects/sources/*.cu .
    local only_80=(-gencode 'arch=compute_80,code=sm_80')
    "$NVCC" "${only_80[@]}" -dc square.cu -o old.o
    ar rc libsquare.a old.o
    export NVCC_SAFE_TARGETS=90
    ok nvcc-safe "${only_80[@]}" -dc main.cu
    ok nvcc-safe "${only_80[@]}" -dlink main.o -L. -lsquare -o link.o
    expect_err 'warning: link.o has no code for sm_90: ./libsquare.a\(old.o\) holds none'
    expect_equal "$(codes_in link.o)" sm_80

    # PTX is enough, since nvlink compiles it.
    "$NVCC" -arch=sm_80 -dc square.cu
    ok nvcc-safe "${only_80[@]}" -dlink main.o square.o -o link.o
    expect_equal "$(codes_in link.o)" "sm_80 sm_90"
}

# There is no GPU in CI, so a stand-in answers for the driver's library.
fake_driver() {
    mkdir -p driver
    cc -shared -fPIC -x c -o driver/libnvidia-ml.so.1 - <<END
#include <stdio.h>
#include <stdlib.h>
int nvmlInit_v2(void) { fclose(fopen("$WORK/asked", "w")); $1; }
int nvmlDeviceGetCount_v2(unsigned *count) { *count = 2; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, long *device) { *device = index; return 0; }
int nvmlDeviceGetCudaComputeCapability(long device, int *major, int *minor)
{ *major = 8 + (int)device; *minor = device ? 0 : 6; return 0; }
END
    export LD_LIBRARY_PATH=$PWD/driver
}

test_local_gpus_are_found_and_remembered() {
    fake_driver 'return 0'
    compile_for local -fatbin -gencode arch=compute_75,code=sm_75
    expect_equal "$(codes_in k.o)" "sm_75 sm_86 sm_90"
    rm "$WORK/asked"
    compile_for local -E
    expect_equal "$(last_call '.gpus | join(" ")')" "sm_86 sm_90"
    [[ ! -e $WORK/asked ]]
}

test_a_crashing_driver_does_not_fail_the_build() {
    fake_driver 'abort()'
    compile_for local -fatbin -arch=sm_80
    [[ -e $WORK/asked ]]
}

# shellcheck shell=bash
# Old programs report their own failures, and a kernel that does not fit its block runs as a twin.

sources=$ROOT/tests/gpu/guard

on_this_gpu() {
    need_gpu
    export NVCC_SAFE_TARGETS=local
}

expect_twins_run() {
    ok timeout 60 "$@"
    expect_no_err
}

test_each_failure_is_told_once_and_nothing_else_changes() {
    on_this_gpu
    ok nvcc-safe -arch=sm_35 "$sources/failures.cu" -o guarded
    NVCC_SAFE_GUARD=off ok nvcc-safe -arch=sm_35 "$sources/failures.cu" -o bare
    local how pattern
    while read -r how pattern; do
        ok ./guarded "$how"
        if [[ $pattern ]]; then
            expect_err "^nvcc-safe: .*$pattern.*\[guard\]$"
            expect_equal "$(wc -l <"$WORK/err")" 1
        else
            expect_no_err
        fi
        expect_equal "$(cat "$WORK/out")" "$(./bare "$how")"
    done <<'END'
block demo::fill<int> ?<<<\(2,1,1\), \(2048,1,1\), 0>>> failed.*at most 1024 threads
empty fill.*has no threads
shared fill.*100000>>> failed.*48 KB
memory failures.cu:25: cudaMalloc failed with error 2
crash error 700.*perhaps demo::fill<int>
checked
none
END
    NVCC_SAFE_GUARD=off ok ./guarded block
    expect_no_err
}

test_a_twin_runs_where_its_kernel_does_not_fit() {
    on_this_gpu
    ok nvcc-safe -arch=sm_35 "$sources/heavy.cu" -o app
    expect_twins_run ./app
    CUDA_MODULE_LOADING=EAGER expect_twins_run ./app
    CUDA_FORCE_PTX_JIT=1 expect_twins_run ./app
    NVCC_SAFE_SKIP=launch-registers ok nvcc-safe -arch=sm_35 "$sources/heavy.cu" -o app
    refused ./app
    expect_err 'generic<.*150> ?<<<.* error 701 .*too many registers'
}

test_twins_where_the_gpu_was_not_known() {
    on_this_gpu
    NVCC_SAFE_TARGETS=none ok nvcc-safe -arch=sm_35 --default-stream per-thread "$sources/heavy.cu" -o app
    expect_twins_run ./app
}

test_twins_in_relocatable_code() {
    on_this_gpu
    echo '__device__ int same(int value) { return value; }' >callee.cu
    ok nvcc-safe -arch=sm_35 -rdc=true -DCALLEE=same "$sources/heavy.cu" callee.cu -o app
    expect_twins_run ./app
}

test_twins_in_a_shared_library_that_gcc_links() {
    on_this_gpu
    ok nvcc-safe -arch=sm_35 -DLIBRARY -Xcompiler -fPIC -c "$sources/heavy.cu"
    ok g++ -shared heavy.o -L"$(toolkit_root)/lib64" -L"$(toolkit_root)/lib" -lcudart_static -o libheavy.so
    echo 'int launch_all(void); int main(void) { return launch_all(); }' >main.c
    ok gcc main.c ./libheavy.so -o app
    expect_twins_run ./app
}

# Each unit of the call registers the twins that any has, as each architecture does.
test_a_twin_that_only_another_unit_has_does_no_harm() {
    on_this_gpu
    echo 'static __global__ void local(int *cells, int) { *cells = 1; } void other() { local<<<1, 1024>>>(0, 0); }' >light.cu
    ok nvcc-safe -arch=sm_35 "$sources/heavy.cu" light.cu -o app
    CUDA_MODULE_LOADING=EAGER expect_twins_run ./app
}

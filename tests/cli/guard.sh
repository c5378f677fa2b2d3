# shellcheck shell=bash
# The guard, where every CUDA call fails for lack of a GPU. tests/gpu/guard.sh has the other failures.

sources=$ROOT/tests/gpu/guard
export CUDA_VISIBLE_DEVICES=

write_launch() {
    cat >k.cu <<'END'
#include <cstdio>
namespace demo { template <class T> __global__ void fill(T *cells) { *cells = 1; } }
int main() {
    for (int i = 0; i < 3; i++) demo::fill<<<2, dim3(8, 4), 16>>>((int *)0);
    std::printf("%d\n", cudaGetLastError());
}
END
}

# registers FILE: "kernel:count" for each kernel in its machine code, sorted.
registers() {
    need_environment "cuobjdump-${CUDA_VERSION%.*}" "cuda-version=${CUDA_VERSION%.*}" cuda-cuobjdump
    "$ENVIRONMENT/bin/cuobjdump" -res-usage "$1" | grep -oE 'Function [^:]*:|REG:[0-9]+' | paste -d '' - - |
        sed 's/Function //; s/REG://' | sort
}

test_a_failed_launch_is_told_once_and_the_program_does_the_same() {
    write_launch
    "$NVCC" k.cu -o bare
    ok nvcc-safe -arch=sm_35 -Xcompiler -Wall,-Wextra,-Wshadow,-Werror k.cu -o app
    expect_rule guard
    ok ./app
    expect_err '^nvcc-safe: demo::fill<int><<<\(2,1,1\), \(8,4,1\), 16>>> failed with error [0-9]+ .*\[guard\]$'
    expect_equal "$(wc -l <"$WORK/err")" 1
    expect_equal "$(cat "$WORK/out")" "$(./bare)"
    NVCC_SAFE_GUARD=Off ok ./app
    expect_no_err
}

test_only_old_code_gets_the_guard_unless_the_setting_says_otherwise() {
    write_launch
    guarded() {
        ok env "$1" nvcc-safe "${@:2}" -c k.cu
        grep -q nvcc_safe_report k.o
    }
    ! guarded NVCC_SAFE_GUARD=auto -arch=sm_80 || fail "code that is not old got it"
    expect_no_err
    ! guarded NVCC_SAFE_GUARD=off -arch=sm_35 || fail "the setting did not turn it off"
    ! guarded NVCC_SAFE_SKIP=guard -arch=sm_35 || fail "skip did not turn it off"
    guarded NVCC_SAFE_GUARD=on -arch=sm_80 -std=c++17
    # A kernel that needs a repair shows the age of its unit.
    guarded NVCC_SAFE_GUARD=auto -arch=sm_80 -include "$ROOT/tests/gpu/behaviour/warp_scan.cuh"
    NVCC_SAFE_GUARD=often refused nvcc-safe -c k.cu
    expect_err 'auto, on or off'
}

test_an_ignored_call_is_told_with_its_line_in_each_kind_of_unit() {
    local file='a "b?.h' unit
    printf '%s\n' '#include <cuda_runtime_api.h>' 'static void drop(void *p) {' '    if (p)' '        cudaFree(p);' '}' >"$file"
    printf '%s\n' "#include <$file>" 'int main(void) { int i; drop(&i); return cudaGetLastError() == cudaSuccess; }' >k.c
    cp k.c k.cpp
    cp k.c k.cu
    for unit in k.cu k.cpp '-Xcompiler -std=c89,-Wall,-Werror k.c'; do
        # shellcheck disable=SC2086 # several words
        ok nvcc-safe -arch=sm_35 -I. -c $unit
        ok nvcc-safe -arch=sm_35 k.o -o app
        ok ./app
        expect_err '^nvcc-safe: \./a "b\?\.h:4: cudaFree failed with error'
    done
}

test_a_unit_that_compiles_only_without_the_guard_is_built_without_it() {
    printf '%s\n' '#include <cuda_runtime_api.h>' '#define SAME(a, b) ((a) == (b))' \
        'int f(int *p) { cudaFree(p); return SAME(p, p); }' >k.c
    ok nvcc-safe -arch=sm_35 -Xcompiler -Wall,-Werror -c k.c
    expect_no_err '\[guard\]|error'
    ok nvcc-safe -arch=sm_35 -c k.c
    expect_rule guard
    write_launch
    ok nvcc-safe -arch=sm_35 -Xcompiler -Dthreads=256 -c k.cu
    expect_no_err '\[guard\]|error'
}

test_a_call_that_the_program_checks_is_its_own_affair() {
    echo 'int main() { void *p; return cudaMalloc(&p, 4) == cudaSuccess; }' >k.cu
    ok nvcc-safe -arch=sm_35 k.cu -o app
    expect_no_err '\[guard\]'
    ok ./app
    expect_no_err
}

test_units_share_one_guard_with_any_linker() {
    write_launch
    echo 'struct Early { Early() { cudaDeviceSynchronize(); } } early;' >early.cu
    ok nvcc-safe -arch=sm_35 -Xcompiler -fPIC -c k.cu early.cu
    local linker kit
    kit=$(toolkit_root)
    for linker in bfd gold; do
        ok g++ -fuse-ld=$linker -Wl,--no-undefined,--gc-sections k.o early.o -L"$kit/lib64" -L"$kit/lib" -lcudart_static -ldl -lrt -pthread -o app
        ok ./app
        expect_equal "$(grep -c 'early.cu:1: cudaDeviceSynchronize failed' "$WORK/err") $(wc -l <"$WORK/err")" '1 1'
    done
}

test_a_guard_that_cannot_be_read_does_not_fail_the_build() {
    write_launch
    mkdir -p copy/share
    cp -r "$BUILD/bin" "$BUILD/lib" copy/
    cp -rL "$BUILD/share/nvcc-safe" copy/share/
    rm copy/share/nvcc-safe/packs/guard/include/launch.h
    ok copy/bin/nvcc-safe -arch=sm_35 k.cu -o app
    expect_no_err '\[guard\]'
}

test_a_heavy_kernel_keeps_its_registers_and_gets_twins() {
    export NVCC_SAFE_TARGETS=90
    NVCC_SAFE_GUARD=off ok nvcc-safe -arch=sm_30 -c "$sources/heavy.cu" -o alone.o
    registers alone.o >alone.txt
    ok nvcc-safe -arch=sm_30 -Xfatbin -compress=false -c "$sources/heavy.cu"
    expect_err 'a copy of .* with fewer registers.*\[launch-registers\]'
    ok registers heavy.o
    expect_out '^plain_nvcc_safe_64:64$'
    expect_out '^plain_nvcc_safe_128:128$'
    grep -v nvcc_safe "$WORK/out" | cmp - alone.txt
    grep -qa '\.entry plain_nvcc_safe_64' heavy.o || fail "the embedded PTX has no twin"

    # Only the twins spill registers here, which is no error of the project's.
    sed 's/150/40/; s/<80>/<40>/' "$sources/heavy.cu" >lighter.cu
    ok nvcc-safe -arch=sm_30 -Xptxas -warn-spills,-Werror -c lighter.cu
    expect_rule launch-registers

    local rule
    for rule in launch-registers register-limit; do
        NVCC_SAFE_SKIP=$rule ok nvcc-safe -arch=sm_30 -c "$sources/heavy.cu"
        ! grep -q plain_nvcc_safe heavy.o || fail "skipping $rule left the twins"
    done
}

test_a_light_or_bounded_kernel_gets_no_twin() {
    export NVCC_SAFE_TARGETS=90
    write_kernel k.cu
    sed 's/__global__ void/& __launch_bounds__(256)/' "$sources/heavy.cu" >>k.cu
    ok nvcc-safe -arch=sm_30 -c k.cu
    expect_no_err launch-registers
    ok registers k.o
    expect_out '^plain:'
    expect_no_out nvcc_safe
}

test_twins_survive_a_device_link_with_a_heavier_callee() {
    export NVCC_SAFE_TARGETS=90
    cat >callee.cu <<'END'
__device__ int pool[4096];
__device__ int heavier(int turns) {
    int held[100];
#pragma unroll
    for (int i = 0; i < 100; i++) held[i] = pool[i * turns];
    while (turns--)
#pragma unroll
        for (int i = 0; i < 100; i++) held[i] = held[i] * held[(i + 13) % 100] + i;
#pragma unroll
    for (int i = 0; i < 100; i++) pool[i] = held[i];
    return 1;
}
END
    ok nvcc-safe -arch=sm_35 -rdc=true -DCALLEE=heavier "$sources/heavy.cu" callee.cu -o app
    ok registers app
    expect_out '^plain_nvcc_safe_64:'
    expect_out 'local.*_nvcc_safe_64:'
}

test_a_port_without_its_twins_is_not_called_complete() {
    cp "$sources/heavy.cu" .
    printf 'heavy.o:\n\tnvcc -arch=sm_35 -c heavy.cu\n' >Makefile
    NVCC_SAFE_TARGETS=90 ok nvcc-safe run -- make
    refused nvcc-safe port
    expect_out '^\+#warning .*__launch_bounds__'
}

# shellcheck shell=bash
# The code that is generated for old kernels. tests/gpu/behaviour.sh runs the same sources.

sources=$ROOT/tests/gpu/behaviour

# YIELD is how the lanes of a warp take turns. Code with Pascal's scheduling has none.
yields() {
    LC_ALL=C grep -qaP '\x46\x79\x00{6}' "$1"
}

expect_lock_step() {
    ! yields "$1" || fail "$1 has independent thread scheduling"
}

test_a_legacy_unit_keeps_lock_step_warps() {
    need_cuda 12.0
    export NVCC_SAFE_TARGETS=90
    ok nvcc-safe -arch=sm_35 -cubin "$sources/warp_scan.cu"
    expect_equal "$(codes_in warp_scan.cubin)" sm_90
    expect_lock_step warp_scan.cubin
    expect_rule lock-step
    cuda_at_least 13.0 || expect_err 'compute_60'
    local setting
    for setting in LEGACY=off SKIP=lock-step; do
        ok env "NVCC_SAFE_$setting" nvcc-safe -arch=sm_35 -cubin "$sources/warp_scan.cu"
        yields warp_scan.cubin || fail "$setting did not turn it off"
    done
}

test_modern_units_are_left_alone_unless_legacy_is_on() {
    ok nvcc-safe -arch=sm_80 -DPORTED -cubin "$sources/warp_scan.cu"
    expect_no_err
    yields warp_scan.cubin
    NVCC_SAFE_LEGACY=on ok nvcc-safe -arch=sm_80 -DPORTED -no-compress -fatbin "$sources/warp_scan.cu"
    expect_lock_step warp_scan.fatbin
    grep -qa '^.target sm_60' warp_scan.fatbin || fail "the embedded PTX was not retargeted"
}

test_the_toolkits_default_target_is_not_legacy() {
    ! cuda_at_least 13.0 || skip "the default target of this toolkit is no old one"
    write_kernel k.cu
    ok nvcc-safe explain --json -- --generate-code=arch=compute_52,code=compute_52 -ptx k.cu
    expect_equal "$(jq -c '[.age, .changes]' "$WORK/out")" '["unknown",[]]'
}

test_old_inline_ptx_assembles_and_makes_a_unit_legacy() {
    refused "$NVCC" -arch=sm_80 -cubin "$sources/old_ptx.cu"
    ok nvcc-safe -arch=sm_80 -cubin "$sources/old_ptx.cu"
    expect_rule lock-step
    NVCC_SAFE_LEGACY=off ok nvcc-safe -arch=sm_80 -cubin "$sources/old_ptx.cu"
    expect_equal "$(last_rules)" old-warp-ptx
}

test_a_unit_that_needs_newer_instructions_builds_normally_with_a_warning() {
    echo '__global__ void k(unsigned *v) { *v = __match_any_sync(~0u, *v); }' >k.cu
    NVCC_SAFE_LEGACY=on ok nvcc-safe -arch=sm_80 -cubin k.cu
    expect_err "warning: k.cu .*cannot keep lock-step scheduling \(.*match.*wrong results or hang"
    expect_no_err '\[lock-step\]'
}

test_a_toolkit_that_fails_the_probe_is_not_trusted() {
    # This ptxas takes Pascal's PTX but schedules it as Volta's, as a later one might.
    stand_in ptxas <<'END'
for word; do [[ $word != *.ptx ]] || sed -i 's/^.target sm_60/.target sm_70/; s/shfl.down[^;]*;//' "$word"; done
exec "$real" "$@"
END
    NVCC_SAFE_LEGACY=on ok nvcc-safe -arch=sm_80 -ptx "$sources/warp_scan.cu"
    expect_err "warning: .*this toolkit's ptxas does not allow it"
    grep -q '^.target sm_80' warp_scan.ptx
    NVCC_SAFE_LEGACY=on ok nvcc-safe explain -- -arch=sm_80 -ptx k.cu
    expect_equal "$(runs_of ptxas)" 2
}

test_a_legacy_unit_keeps_lock_step_in_a_device_link_with_a_modern_one() {
    export NVCC_SAFE_TARGETS=90
    write_kernel modern.cu
    ok nvcc-safe -arch=sm_90 -dc modern.cu
    ok nvcc-safe -arch=sm_35 -dc "$sources/warp_scan_unit.cu" -o legacy.o
    ok nvcc-safe -arch=sm_90 -dlink -cubin modern.o legacy.o -o mixed.cubin
    grep -q scan_after_polling mixed.cubin
    expect_lock_step mixed.cubin

    # CUB in the modern unit goes by the link's virtual architecture, which retargeting must not lower.
    local setting
    for setting in on off; do
        NVCC_SAFE_LEGACY=$setting ok nvcc-safe -arch=sm_90 -dc "$sources/warp_scan_unit.cu"
        ok nvcc-safe -arch=sm_90 -dlink -cubin modern.o warp_scan_unit.o -o $setting.cubin
        readelf -h -x .note.nv.cuinfo $setting.cubin 2>/dev/null | grep -E 'Flags:|Corp' >$setting.txt
    done
    cmp on.txt off.txt
    expect_lock_step on.cubin
    yields off.cubin
}

test_thrust_and_cub_keep_lock_step_and_get_no_warning() {
    NVCC_SAFE_TARGETS=90 ok nvcc-safe -arch=sm_61 -DWITH_WARP_SCAN -Wno-deprecated-gpu-targets -cubin "$sources/libraries.cu"
    expect_no_err 'nvcc-safe: warning|missing-fence'
    if cuda_at_least 13.0; then
        expect_lock_step libraries.cubin
    fi
}

# CUB refuses to launch a kernel whose PTX version is not among those that it was compiled for.
test_cub_is_told_the_true_version_of_a_retargeted_unit() {
    need_cuda 13.0
    export NVCC_SAFE_TARGETS=90
    local setting
    for setting in on off; do
        NVCC_SAFE_LEGACY=$setting ok nvcc-safe -arch=sm_90 -cubin "$sources/warp_scan.cu" -o $setting.cubin
        readelf -x .note.nv.cuinfo $setting.cubin 2>/dev/null | grep Corp >$setting.txt
    done
    cmp on.txt off.txt
    expect_lock_step on.cubin

    # For the PTX, it takes a macro that comes before CUB, whoever forces that in.
    echo '#include <cub/util_device.cuh>' >early.h
    echo 'int version() { int found; cub::PtxVersion(found); return found; }' >k.cu
    ok nvcc-safe -arch=sm_35 -include early.h -c k.cu
    ok nm -C k.o
    expect_out cudaFuncGetAttributesRetargeted
    ok nvcc-safe -arch=sm_90 -include early.h -c k.cu
    ok nm -C k.o
    expect_no_out cudaFuncGetAttributesRetargeted
}

test_a_missing_fence_is_mended_or_else_named() {
    ok nvcc-safe -arch=sm_35 -ptx "$sources/mailbox.cu"
    expect_err 'deliver writes.*\[missing-fence\]'
    ok grep -A3 'bar.sync' mailbox.ptx
    expect_out 'membar.gl; st.volatile'

    ok nvcc-safe -arch=sm_80 -ptx "$sources/mailbox.cu"
    expect_err 'mailbox.cu:17: put a fence, which costs time'
    expect_equal "$(grep -c membar mailbox.ptx)" "$(grep -c 'membar.gl; st.volatile' mailbox.ptx)"

    export NVCC_SAFE_LEGACY=off
    "$NVCC" -arch=sm_80 -ptx "$sources/mailbox.cu" -o bare.ptx
    ok nvcc-safe -arch=sm_80 -ptx "$sources/mailbox.cu"
    cmp bare.ptx mailbox.ptx
    ok nvcc-safe -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90 -fatbin "$sources/mailbox.cu"
    expect_equal "$(grep -c 'warning: .*deliver writes.*NVCC_SAFE_LEGACY=on' "$WORK/err")" 1
    expect_equal "$(last_call '.warnings[0].rule')" unfenced-publish

    sed 's/__syncthreads();/__threadfence();/' "$sources/mailbox.cu" >fenced.cu
    ok nvcc-safe -arch=sm_80 -I "$sources" -ptx fenced.cu
    expect_no_err
}

test_a_projects_own_cuda_namespace_is_not_library_code() {
    local kernel='__global__ void post(int *data, volatile int *flag) { *data = 1; *flag = 1; }'
    echo "namespace cuda { $kernel } namespace project { namespace cuda { $kernel } }" >k.cu
    ok nvcc-safe -arch=sm_35 -ptx k.cu
    expect_equal "$(grep -c 'membar.gl; st.volatile' k.ptx)" 2
}

test_a_symbol_s_name_that_arrives_in_a_variable_gets_a_warning() {
    cat >k.cu <<'END'
#include <string>
void set(char const *const name, int value) { try { char *p, *q; } catch (char *e) {} cudaMemcpyToSymbol(name, &value, 4); }
void get(const std::string &text, int *value) { cudaMemcpyFromSymbol(value, text.c_str(), 4); }
void declared(const char *name);
__device__ char *name;
void point(char *target) { cudaMemcpyToSymbol(name, &target, sizeof target); }
__constant__ char label[8];
void copy(const std::string &text) { cudaMemcpyToSymbol(label, text.c_str(), 8); }
void tell(void (*log)(const char *label)) { cudaMemcpyToSymbol(label, "hi", 3); }
void prefer(const char *kernel) { cudaFuncSetCacheConfig(kernel, cudaFuncCachePreferL1); }
END
    ok nvcc-safe -arch=sm_80 -c k.cu
    expect_equal "$(grep -o 'k.cu:[0-9]*: a CUDA call gets' "$WORK/err" | cut -d: -f2 | xargs)" '2 3'
}

test_a_kernel_named_by_a_string_is_put_in_only_if_the_name_is_enough() {
    cat >k.cu <<'END'
template <class T = int> __global__ void generic(T *v) { *v = 1; }
__global__ void plain(int *);
__global__ void plain(int *v) { *v = 1; }
__global__ void twice(int *v) { *v = 1; }
__global__ void twice(float *v) { *v = 1; }
template <class T> __global__ void also_generic(T *v) { *v = 1; }
void ask(cudaFuncAttributes *answer) {
    cudaFuncGetAttributes(answer, "plain");
    cudaFuncGetAttributes(answer, "twice");
    cudaFuncGetAttributes(answer, "also_generic");
}
END
    ok nvcc-safe -arch=sm_35 -c k.cu
    expect_err 'passed the symbol itself for "plain" \['
    expect_err 'warning: .*"twice".*\[unknown-symbol-name\]'
    expect_err 'warning: .*"also_generic".*\[unknown-symbol-name\]'
}

test_a_symbol_named_by_a_string() {
    ok nvcc-safe -arch=sm_80 -w --keep -c "$sources/named_symbol.cu"
    expect_err 'passed the symbol itself for "scale", "offsets", "result"'
    grep -q 'cudaMemcpyToSymbol(::scale' named_symbol.cudafe1.cpp
    echo 'void f(int v) { cudaMemcpyToSymbol("elsewhere", &v, sizeof v); }' >k.cu
    ok nvcc-safe -arch=sm_80 -c k.cu
    expect_err 'warning: .*"elsewhere".*\[unknown-symbol-name\]'
}

test_a_function_with_no_return_returns() {
    cat >k.cu <<'END'
#include <cstdio>
__attribute__((noinline)) int greet(int n) { std::printf("%d\n", n); }
int main(int argc, char **) { greet(argc); std::puts("back"); }
END
    "$NVCC" -arch=sm_80 -w -O2 k.cu -o bare
    [[ $(timeout 10 ./bare 2>&1 | head -n 2 | xargs) != "1 back" ]] || skip "this g++ returns by itself"
    ok nvcc-safe -arch=sm_80 -O2 k.cu -o app
    expect_rule missing-return
    expect_err 'no return statement'
    expect_equal "$(./app | xargs)" "1 back"
}

test_a_kernel_that_comes_out_empty() {
    need_cuda 12.0
    cat >k.cu <<'END'
__global__ void nothing() {}
__global__ void tuned(int *v) {
#if __CUDA_ARCH__ == 350 || __CUDA_ARCH__ == 300
    *v = 1;
#endif
}
END
    NVCC_SAFE_SKIP=authors-arch ok nvcc-safe -arch=sm_35 -ptx k.cu
    expect_err 'warning: k.cu: the kernel tuned compiles to nothing.* k.cu:3 '
    expect_no_err 'kernel nothing '
    ok nvcc-safe -arch=sm_80 -G -ptx k.cu
    expect_err 'tuned compiles to nothing'
    sed -i 's/== 350 || .*/>= 900/' k.cu
    ok nvcc-safe -arch=sm_80 -ptx k.cu
    expect_no_err
}

test_a_fallback_for_old_gpus_does_not_make_an_empty_kernel_suspect() {
    cat >k.cu <<'END'
#if __CUDA_ARCH__ < 350
#error too old
#endif
#if __CUDA_ARCH__ < 600
__device__ double add(double *to, double value) { return *to += value; }
#endif
__global__ void warm_up(int *) {}
END
    ok nvcc-safe -arch=sm_80 -ptx k.cu
    expect_no_err
}

test_ptx_on_standard_output_is_not_said_to_keep_lock_step() {
    write_kernel k.cu
    NVCC_SAFE_LEGACY=on ok nvcc-safe -arch=sm_80 -ptx k.cu -o -
    expect_err 'warning: .*goes to no file.*\[no-lock-step\]'
    expect_no_err '\[lock-step\]'
}

test_an_old_test_of_capability_takes_every_later_gpu() {
    cat >k.cu <<'END'
#include <cstdio>
bool has(const cudaDeviceProp *p) { return p[0].major >= 1 && p[0].minor >= 3; }
bool lacks(const cudaDeviceProp *p) { if ((p->major < 3) || (p->minor < 5)) return true; return false; }
bool both(const cudaDeviceProp &p, const cudaDeviceProp &q) { return p.major >= 1 && q.minor >= 3; }
int main() {
    for (int gpu : {12, 13, 30, 35, 90}) {
        cudaDeviceProp p;
        p.major = gpu / 10, p.minor = gpu % 10;
        printf("%d%d%d ", has(&p), lacks(&p), both(p, p));
    }
}
END
    ok nvcc-safe -arch=sm_13 k.cu -o program
    expect_err 'warning: k.cu:4: .*\[capability-test\]'
    expect_equal "$(./program)" '010 111 110 101 100 '
}

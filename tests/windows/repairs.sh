# shellcheck shell=bash
# The repairs between the stages of the real nvcc.exe. slow/ has more.
# shellcheck source=tests/windows/real.sh
. "$ROOT/tests/windows/real.sh"

test_an_old_unit_gets_the_machine_code_that_it_gets_on_linux() {
    cp "$ROOT/tests/windows/old.cu" .
    # From a target after Pascal, lock-step takes the edits of PTX that CUDA 13 needs.
    export NVCC_SAFE_LEGACY=on
    # By its whole path, as build systems name it.
    ok nvcc-safe -arch=sm_90 -c "$(native "$PWD/old.cu")" -o old.obj
    local rule
    for rule in texture-references pointer-attributes warp-reduction lock-step guard; do
        expect_rule "$rule"
    done
    expect_err '^nvcc-safe: Z:.*\\old.cu:11: .*\[warp-reduction\]'
    expect_no_err 'nvcc-safe: (warning|error)'
    grep -aq 'old.cu:[0-9]*: cudaGetDeviceProperties' old.obj
    expect_equal "$(ls "$WORK/tmp")" ""

    ok on_linux -arch=sm_90 -c old.cu -o old.o
    machine_code old.obj >windows.code
    machine_code old.o | diff - windows.code
    NVCC_SAFE_SKIP=warp-reduction ok on_linux -arch=sm_90 -c old.cu -o unrepaired.o
    ! machine_code unrepaired.o | cmp -s - windows.code || fail "the repair does not show in the machine code"
}

test_modern_code_is_compiled_as_by_nvcc_alone() {
    ok nvcc -arch=sm_90 -c k.cu -o bare.obj
    cl_calls | sed 's/tmpxft_[0-9a-f_-]*//g; s/bare.obj//' >bare.calls
    sed 's/tmpxft_[0-9a-f_-]*//g' "$WORK/out" "$WORK/err" >bare.said
    rm "$RELAY_LOG"
    ok nvcc-safe -arch=sm_90 -c k.cu -o ours.obj
    sed 's/tmpxft_[0-9a-f_-]*//g' "$WORK/out" "$WORK/err" | diff - bare.said
    cl_calls | sed 's/tmpxft_[0-9a-f_-]*//g; s/ours.obj//' | diff - bare.calls
    expect_equal "$(last_rules)" ""
    expect_equal "$(last_call '[.stages[].stage] | unique | join(" ")')" \
        "cicc cudafe++ fatbinary host-compiler preprocessor ptxas"
    machine_code bare.obj >bare.code
    machine_code ours.obj | diff - bare.code
    ! grep -aq nvcc_safe ours.obj || fail "it has the guard"
}

test_a_crash_is_retried_at_its_stage() {
    printf 1 >"$WORK/cicc.crashes"
    ok nvcc-safe -arch=sm_90 -cubin k.cu
    expect_err 'cicc for compute_90.*0xC0000005.*flaky'
    expect_equal "$(last_call .outcome) $(cl_calls | wc -l) $(grep -c '^\["cicc"' "$RELAY_LOG")" "recovered 1 2"
}

test_a_real_error_stands_with_its_status() {
    echo '__global__ void k() { missing(); }' >bad.cu
    local bare=0
    nvcc -arch=sm_90 -c bad.cu >bare.out 2>bare.err || bare=$?
    cat bare.out bare.err >bare.said
    refused nvcc-safe -arch=sm_90 -c bad.cu
    expect_status "$bare"
    cat "$WORK/out" "$WORK/err" | diff - bare.said
}

test_the_toolkit_s_headers_keep_the_true_cuda_arch() {
    printf '%s\r\n' '#include <cuda_fp16.h>' '__global__ void k(__half2 *v, int *w) {' '*v = __hadd2(*v, *v);' \
        '#if __CUDA_ARCH__ == 200' '*w = 1234;' '#elif __CUDA_ARCH__ == 350' '*w = 4321;' '#endif' '}' >k.cu
    NVCC_SAFE_TARGETS=90 ok nvcc-safe -arch=sm_35 -ptx k.cu
    expect_rule authors-arch
    grep -q 4321 k.ptx
    grep -q add.f16x2 k.ptx
}

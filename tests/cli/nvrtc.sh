# shellcheck shell=bash
# The wrapper of NVRTC, with the real NVRTC and ptxas. tests/gpu/nvrtc.sh runs the same kernels.
# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

build_compiler() {
    need_header nvrtc.h
    local folder=$ROOT/tests/gpu/nvrtc
    ok nvcc-safe run -- g++ -pthread -I"$INCLUDE" -DFOLDER="\"$folder\"" "$folder/compile.cpp" -L"$LIBRARIES" \
        -Wl,-rpath,"$LIBRARIES" -lnvrtc -o compile
    expect_err '\[old-nvrtc\]'
    export LD_LIBRARY_PATH=$PWD:$LIBRARIES
    # A stand-in for the driver, with one sm_90.
    cc -shared -fPIC -x c -o libcuda.so.1 - <<'C'
int cuInit(unsigned flags) { return 0; }
int cuGetExportTable(const void **table, const void *id) { return 500; }
int cuDeviceGet(int *device, int index) { *device = 0; return 0; }
int cuDeviceGetAttribute(int *value, int which, int device) { *value = which == 75 ? 9 : 0; return 0; }
C
}

# gives TARGETS ARGUMENT...: each compile's PTX is for its one of the targets, and assembles.
gives() {
    rm -f ./*.ptx
    ok ./compile "${@:2}"
    expect_equal "$(sed -n 's/^\.target sm_\([0-9]*\).*/\1/p' ./*.ptx | xargs)" "$1"
    local ptx
    for ptx in ./*.ptx; do "$(toolkit_root)/bin/ptxas" -arch=sm_90 "$ptx" -o assembled; done
}

yields_in() {
    od -An -v -tx1 -w16 "$1" | grep -c '^ 46 79' || true
}

test_options_are_read_as_nvrtc_reads_them() {
    need_cuda 13.0
    build_compiler
    gives '75 75 60 80 80' PLAIN --gpu-architecture compute_30 -- PLAIN ' --gpu-architecture=compute_52 ' -- \
        SUM -arch=compute_80 old -- SUM old -arch=compute_80 -- SUM -arch=compute_80
    gives '75 75 75 75' SUM -I -arch=compute_35 -- SUM -D sm_35 -- SUM --define-macro=arch_35 -- SUM --include-path=research_2
    local wrong
    for wrong in -arch=compute_36 -arch=compute_35x --arch=compute_35 compute_35 -arch; do
        refused ./compile PLAIN "$wrong"
        expect_err 'nvrtc: error'
    done
    refused ./compile MISSPELT old
    expect_err misspelt
}

test_only_an_exchange_without_a_wait_gets_lock_step() {
    need_cuda 13.0
    build_compiler
    gives '60 75 60 60 60 75 60' SUM old -- SUM -- SUM_AND_UPDATE old -- SHUFFLE -- VOTE -- PLAIN old -- SUM old -G
    gives '60 75' DOUBLE_SHUFFLE old -- OWN_SHUFFLE old
    local flag kernel waits
    for flag in -lineinfo -G; do
        waits=()
        for kernel in LOCK CALLED_LOCK TICKET SHARED_FLAG FENCED_FLAG ATOMIC_POLL; do waits+=("$kernel" old "$flag" --); done
        gives '75 75 75 75 75 75' "${waits[@]}"
        expect_no_err
    done
    gives 75 LOCK_AND_VOTE old
    expect_err 'warning: .*may wait.*\[old-nvrtc\]'
}

test_the_ptx_always_assembles() {
    need_cuda 13.0
    build_compiler
    gives '60 60 60 60 75' TANH old --use_fast_math -- BIT_FIELDS old -- SHORT_VOTE -- INLINE_PTX old -- LARGE_PARAMETER old
    local instruction newer=()
    for instruction in 'atom.global.add.noftz.f16 h, [a], h' 'ex2.approx.f16 h, h' 'max.f16 h, h, h' 'fence.sc.gpu' \
        'cvt.rn.f16x2.f32 r, 0.0, 0.0' 'mov.u32 r, %clusterid.x' 'ld.global.L2::128B.u32 r, [a]'; do
        newer+=("NEWER=\"{ .reg .b64 a; .reg .b16 h; .reg .b32 r; $instruction; }\"" -arch=compute_90 --)
    done
    gives '90 90 90 90 90 90 90' "${newer[@]}"
    expect_err 'warning: .*uses max.f16,'
    gives 61 'NEWER="{ .reg .b64 a; .reg .b32 r; dp4a.u32.u32 r, 1, 2, 3; atom.relaxed.gpu.add.u32 r, [a], 1; }"'
}

test_a_real_target_gives_machine_code_or_an_error() {
    need_cuda 13.0
    build_compiler
    gives '60 60 75 60 75' VOTE -arch=sm_90 -- SHORT_VOTE -arch=sm_90 -- PLAIN -arch sm_35 -- SUM -arch=sm_35 -- TICKET -arch=sm_35
    local cubin
    for cubin in ./?.cubin; do expect_equal "$(codes_in "$cubin")" sm_90; done
    expect_equal "$(yields_in 4.cubin)" 0
    (($(yields_in 5.cubin))) || fail "a kernel that waits has lost its YIELD instructions"
    gives 60 INLINE_PTX -arch=sm_35
    expect_err 'nvcc-safe: error: .*machine code'
    refused ./compile INLINE_PTX -arch=sm_90
    expect_err "without '.sync'"
}

# shellcheck shell=bash
# Old PyTorch extensions, against conda-forge's PyTorch for the CPU. PYTORCH chooses its version.

need_pytorch() {
    need ninja
    need_environment "pytorch-${PYTORCH:=2.10}" "pytorch-cpu=$PYTORCH" pip setuptools wheel numpy
    PYTHON=$ENVIRONMENT/bin/python
    # PyTorch 2.13 puts ccache in front by itself, which would make two calls of each.
    export CCACHE_DISABLE=1
    local include=$ENVIRONMENT/include
    [[ -d $include/ATen ]] || include=$(find "$ENVIRONMENT/lib" -path '*/site-packages/torch/include' -print -quit)
    # A build for the CPU has the headers for CUDA, all but one that CMake writes.
    TORCH=("-I$include" "-I$include/torch/csrc/api/include" -DC10_CUDA_NO_CMAKE_CONFIGURE_FILE)
}

pytorch_at_least() {
    printf '%s\n' "$1" "$PYTORCH" | sort -V -C
}

# rules_for TEXT [FLAG...]: the rules that act on a unit. It is only preprocessed, which is quick.
rules_for() {
    printf '%b\n' "$1" >unit.cpp
    ok nvcc-safe run -- g++ -std=c++17 "${TORCH[@]}" -M unit.cpp "${@:2}"
    { grep -o '\[torch-[a-z0-9-]*\]$' "$WORK/err" || true; } | tr -d '[]' | sort -u | xargs
}

test_an_old_extension_installs_editable_and_computes() {
    need_pytorch
    cp -R "$ROOT/tests/pytorch/cpu" project
    ok nvcc-safe run -- "$PYTHON" -m pip install --user --no-build-isolation --use-pep517 --no-index --no-deps -e project
    expect_err 'summary: 1 compiler call, 1 repaired'
    expect_no_err 'nvcc-safe: +warning'
    expect_equal "$(last_call .attempts)" 1
    ok "$PYTHON" "$ROOT/tests/pytorch/cpu/check.py"
}

test_load_repairs_and_names_a_symbol_that_the_import_would_miss() {
    need_pytorch
    cat >unit.cpp <<'END'
#include <c10/util/Exception.h>
struct THCState;
extern THCState *state;
int forgotten(float);
extern "C" int has_state(int wanted)
{
    AT_CHECK(wanted, "nothing is wanted");
#ifdef FORGET
    forgotten(1);
#endif
    return state != nullptr;
}
END
    cat >use.py <<'END'
import ctypes, sys
from torch.utils.cpp_extension import load
load("unit", ["unit.cpp"], extra_cflags=sys.argv[1:], is_python_module=False, build_directory=".")
print(ctypes.CDLL("./unit.so").has_state(1))
END
    ok nvcc-safe run -- "$PYTHON" use.py -std=c++11
    expect_out '^1$'
    expect_no_err 'nvcc-safe: +warning'
    refused nvcc-safe run -- "$PYTHON" use.py -DFORGET
    expect_err 'nvcc-safe: +warning: .*nothing defines forgotten\(float\)'
}

test_a_library_that_the_extension_forgot_is_linked() {
    need_pytorch
    [[ -e $(toolkit_root)/include/curand.h ]] || skip "this toolkit has no cuRAND"
    printf '#include <curand.h>\nint version(int *v) { return curandGetVersion(v); }\n' >unit.cpp
    ok nvcc-safe run -- g++ -shared -fPIC "-I$(toolkit_root)/include" unit.cpp "-L$ENVIRONMENT/lib" -lc10 -o unit.so
    expect_rule torch-cuda-libraries
    ok "$PYTHON" -c 'import ctypes; ctypes.CDLL("./unit.so")'
}

test_nvcc_gets_the_repairs_at_its_first_attempt() {
    need_pytorch
    cat >unit.cu <<'END'
#include <c10/util/Exception.h>
__global__ void blocks(int *count) { *count = THCCeilDiv(*count, 32); }
void launch(int *count) { AT_CHECK(count, "no count"); blocks<<<1, 1>>>(count); }
END
    ok nvcc-safe -std=c++11 "${TORCH[@]}" -ptx unit.cu
    expect_rule torch-ceil-div
    expect_rule torch-renamed-macros
    expect_equal "$(last_call .attempts)" 1
}

test_thc_s_numerics_come_back_where_other_headers_brought_them() {
    need_pytorch
    [[ -e $(toolkit_root)/include/cusolverDn.h ]] || skip "this toolkit has no cuSOLVER"
    local use='__global__ void k(float *v) { *v = ScalarConvert<int, float>::to(7); }'
    printf '%s\n' '#include <c10/macros/Export.h>' "$use" >unit.cu
    ok nvcc-safe "${TORCH[@]}" -ptx unit.cu
    expect_rule torch-thc-numerics
    expect_equal "$(last_call .attempts)" 1

    printf '%s\n' '#include <c10/macros/Export.h>' \
        'template <class A, class B> struct ScalarConvert { static __device__ B to(A a) { return a; } };' "$use" >unit.cu
    ok nvcc-safe "${TORCH[@]}" -ptx unit.cu
    expect_no_err
}

test_thc_s_headers_compile() {
    need_pytorch
    [[ -e $(toolkit_root)/include/cusolverDn.h ]] || skip "this toolkit has no cuSOLVER"
    ok nvcc-safe run -- g++ -std=c++14 "${TORCH[@]}" "-I$(toolkit_root)/include" -fsyntax-only "$ROOT/tests/pytorch/gpu/blas.cpp"
    expect_rule torch-th-headers
    expect_equal "$(last_call .attempts)" 1
}

test_repairs_follow_the_version() {
    need_pytorch
    local expected=
    ! pytorch_at_least 2.6 || expected=torch-dispatch-type
    expect_equal "$(rules_for 'AT_DISPATCH_ALL_TYPES(\nlist[0].type(), "f", body);')" "$expected"
    expected=
    ! pytorch_at_least 2.1 || expected=torch-std-17
    expect_equal "$(rules_for '#include <c10/macros/Export.h>' -std=c++14)" "$expected"
}

test_current_and_ported_code_gets_no_change() {
    need_pytorch
    local code
    for code in \
        '#include <c10/macros/Export.h>\nAT_DISPATCH_ALL_TYPES(x.scalar_type(), "f", [&] { g(x.type(), 1); });' \
        '#ifndef AT_CHECK\n#define AT_CHECK TORCH_CHECK\n#endif\nAT_CHECK(x, "m");' \
        '#ifndef TORCH_CHECK\n#define TORCH_CHECK AT_CHECK\n#endif\nTORCH_CHECK(x, "m");' \
        '// #include <THC/THC.h>\n#ifdef OLD_TORCH\n#include <THC/THC.h>\n#endif' \
        'template <class T> T THCCeilDiv(T a, T b); int n = THCCeilDiv(1, 2);' \
        'inline std::int64_t THCCeilDiv(std::int64_t a, std::int64_t b) { return a; } int n = THCCeilDiv(1, 2);' \
        'template <class T> T\nTHCCeilDiv(T const &a, T const &b) { return a; } int n = THCCeilDiv(1, 2);' \
        '#include <ATen/cuda/CUDAApplyUtils.cuh>\nint n = at::cuda::ATenCeilDiv(1, 2);' \
        '#define CHECK_EQ(a, b) assert(a == b)\nCHECK_EQ(1, 1);'; do
        expect_equal "$(rules_for "$code" -Inowhere)" ''
    done
    expect_equal "$(rules_for 'int without_pytorch;' -std=c++11)" ''
    echo 'int f() { return AT_CHECK(1); }' >other.cpp
    refused nvcc-safe run -- g++ -c other.cpp
    expect_no_err torch-
}

test_a_missing_semicolon_is_forgiven_only_after_the_old_macros() {
    need_pytorch
    printf '#include <c10/util/Exception.h>\nvoid f(int n)\n{\n    AT_ASSERTM(n, "none")\n    AT_ASSERT(n < 9)\n}\n' >unit.cpp
    ok nvcc-safe run -- g++ -std=c++17 "${TORCH[@]}" -fsyntax-only unit.cpp
    expect_rule torch-assert-statements
    printf 'int g() { return 1 }\n' >>unit.cpp
    refused nvcc-safe run -- g++ -std=c++17 "${TORCH[@]}" -fsyntax-only unit.cpp
    expect_err 'unit.cpp:7:.*expected'
}

test_what_cannot_be_had_is_refused_with_the_port() {
    need_pytorch
    printf '#include <TH/THGeneral.h>\nfloat *f(THFloatTensor *t) { return THFloatTensor_data(t); }\n' >unit.cpp
    refused nvcc-safe run -- g++ -std=c++17 "${TORCH[@]}" -fsyntax-only unit.cpp
    expect_err 'fix: .*data_ptr.*torch-raw-tensors'
    echo 'from torch.utils.ffi import create_extension' >build.py
    refused nvcc-safe run -- "$PYTHON" build.py
    expect_err 'CUDAExtension.*\[torch-ffi\]'
}

# What PyTorch itself makes of the targets that `run` leaves it.
targets_seen() {
    nvcc-safe run -- "$PYTHON" -c 'from torch.utils.cpp_extension import _get_cuda_arch_flags as flags; print(*flags())'
}

test_run_supplies_the_targets() {
    need_pytorch
    ! (need_gpu) >/dev/null || skip "it takes a machine with no GPU"
    unset TORCH_CUDA_ARCH_LIST
    echo 'from torch.utils.cpp_extension import CUDAExtension' >setup.py
    refused targets_seen
    expect_err 'NVCC_SAFE_TARGETS=.*\[torch-no-targets\]'
    NVCC_SAFE_TARGETS=75,86 ok targets_seen
    expect_out 'code=sm_75 .*code=compute_86 .*code=sm_86$'
    TORCH_CUDA_ARCH_LIST='2.0;3.0+PTX 8.0' NVCC_SAFE_TARGETS=86 ok targets_seen
    expect_out 'code=compute_50 .*code=sm_50 .*code=sm_80$'
    TORCH_CUDA_ARCH_LIST='12.0;10.3' NVCC_SAFE_TARGETS=86 ok nvcc-safe run -- printenv TORCH_CUDA_ARCH_LIST
    expect_out '^12.0;10.3$'
}

test_run_supplies_cuda_home_only_where_it_leads_astray() {
    need python3
    local show=(nvcc-safe run -- python3 -c 'import os; print(os.getenv("CUDA_HOME"))')
    CUDA_HOME=/nowhere/cuda-9.0 ok "${show[@]}"
    expect_err '\[torch-cuda-home\]'
    local home
    home=$(<"$WORK/out")
    [[ -e $home/include/cuda_runtime.h ]]

    # The machine's own nvcc may be any of these, so each is put first on PATH.
    PATH=$home/bin:$PATH ok "${show[@]}"
    expect_out '^None$'
    expect_no_err '\[torch-cuda-home\]'
    mkdir bin
    ln -s "$BUILD/bin/nvcc-safe" bin/nvcc
    PATH=$PWD/bin:$PATH ok "${show[@]}"
    expect_equal "$(<"$WORK/out")" "$home"
    script_named_nvcc "$home/bin/nvcc"
    ok "${show[@]}"
    expect_equal "$(<"$WORK/out")" "$home"
}

# shellcheck shell=bash
# Removed names of the libraries, the driver and Thrust. tests/gpu/legacy.sh checks their results.
# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

test_cusparse_sums_products_and_solvers() {
    need_header cusparse.h
    repairs 'cusparse-products cusparse-solvers cusparse-vectors' -c "$PROGRAMS/sparse_algebra.cpp"
    local header
    for header in "$ROOT"/share/packs/libraries/include/sparse/*.h; do
        ok gcc -std=gnu89 -Wall -Wextra -Werror -I"$INCLUDE" -include "$header" -fsyntax-only -x c /dev/null
    done
    printf '#include <cusparse.h>\nint f(void) { return cusparseScsrgemn(0); }\n' >slip.cpp
    refused nvcc-safe -c slip.cpp
    expect_no_err '^nvcc-safe:'
    printf '#include <cusparse.h>\nint f(void) { return cusparseCsrmvEx(0); }\n' >gone.cpp
    refuses cusparse-any-type -c gone.cpp
}

# Prints what each PFN_ name of the table stands for.
entry_point_types() {
    sed -n 's/^#define \(PFN_[A-Za-z0-9_]*\).*/"\1" \1/p' "$ROOT/share/packs/runtime/include/entry_point_types.h" |
        gcc -E -P "$@" - | grep '^"PFN_' |
        # CUDA 12 itself misspelt these two.
        grep -v -e cuStreamGetId -e cuGraphBatchMemOpNodeSetParams -e EGL -e GL -e VDPAU -e Profiler -e cuGraphicsResourceGetMappedEgl
}

test_entry_point_types_are_those_of_cuda_12() {
    need_cuda 13.0
    printf '#include <cudaTypedefs.h>\nPFN_cuMemAlloc_v3020 f(PFN_cuMemAlloc call) { return call; }\n' >old.cpp
    repairs entry-point-types -c old.cpp
    echo 'PFN_cuMemAloc slip;' >>old.cpp
    refused nvcc-safe -c old.cpp
    need_toolkit 12.9
    local streams
    for streams in -DONE_STREAM -DCUDA_API_PER_THREAD_DEFAULT_STREAM; do
        entry_point_types $streams -include "$ROOT/share/packs/runtime/include/entry_point_types.h" >ours
        entry_point_types $streams -I"$(echo "$ENVIRONMENT"/targets/*/include)" -include cudaTypedefs.h >theirs
        (($(wc -l <ours) > 400))
        ok diff ours theirs
    done
}

test_renamed_calls() {
    need_cuda 13.0
    cat >old.cpp <<'END'
#include <cuda.h>
#include <cuda_runtime.h>
static_assert(CU_DEVICE_ATTRIBUTE_CAN_USE_STREAM_MEM_OPS == 92, "");
int f(cudaDeviceProp *p, cudaMemLocation where, cudaStreamCaptureStatus *status, size_t *count) {
    return cudaGetDeviceProperties_v2(p, 0) + cudaMemPrefetchAsync_v2(p, 1, where, 0, 0) +
           cudaStreamGetCaptureInfo_v2(0, status, 0, 0, 0, count);
}
END
    repairs 'renamed-12 renamed-13 capture-info-v2' -c old.cpp
}

test_private_headers_of_thrust() {
    need_cuda 13.0
    cat >old.cpp <<'END'
#include <thrust/detail/integer_traits.h>
static_assert(thrust::detail::integer_traits<short>::const_min == -32768, "");
static_assert(!thrust::detail::integer_traits<float>::is_integral, "");
END
    repairs thrust-former-headers -c old.cpp
    printf '#include <thrust/detail/type_traits.h>\nthrust::detail::remove_cv<const int>::type x = 1;\n' >traits.cu
    repairs thrust-traits -ptx traits.cu
    repairs thrust-traits -x c++ -c traits.cu
    echo '#include <thrust/detail/backend/cuda/arch.h>' >gone.cpp
    refuses thrust-private-headers -c gone.cpp
    echo '#include <thrust/srot.h>' >slip.cpp
    refused nvcc-safe -c slip.cpp
    expect_no_err thrust-private-headers
}

test_an_iterator_that_only_adds() {
    need_cuda 13.0
    repairs iterator-steps -ptx "$PROGRAMS/stepping.cu"
    printf 'struct s {};\n__global__ void k(s v) { v += 1; }\n' >slip.cu
    refused nvcc-safe -ptx slip.cu
    expect_no_err iterator-steps
}

test_a_project_s_own_cub() {
    need_cuda 12.0
    mkdir -p vendor/cub other
    echo '#define CUB_NS_PREFIX' >vendor/cub/util_namespace.cuh
    touch vendor/cub/util_debug.cuh vendor/extra.h other/needed.h
    printf '#include <thrust/system/cuda/config.h>\n#include <needed.h>\n' >k.cu
    repairs own-cub -Ivendor,other -E k.cu -o k.ii
    expect_err 'warning: .*are lost, and headers elsewhere now win'
    expect_err 'warning: .*changes to the copy are lost'
    echo '#include <extra.h>' >>k.cu
    refuses own-cub -Ivendor -Iother -E k.cu -o k.ii
    expect_err 'does not compile without vendor'
    echo '#include <cub/util_namespace.cuh>' >alone.cu
    ok nvcc-safe -Ivendor -E alone.cu -o k.ii
    expect_equal "$(last_rules)" ''
}

test_a_project_s_own_thrust() {
    need_cuda 12.0
    mkdir -p vendor/thrust
    printf '#define THRUST_VERSION 100400\n#error too old\n' >vendor/thrust/version.h
    echo '#include <thrust/version.h>' >k.cu
    repairs own-thrust -Ivendor -E k.cu -o k.ii
    sed -i s/100400/300100/ vendor/thrust/version.h
    refused nvcc-safe -Ivendor -E k.cu -o k.ii
}

test_an_own_cub_that_is_included_by_its_path() {
    need_cuda 12.0
    mkdir vendor
    cat >vendor/cub.cuh <<'END'
#define CUB_NS_PREFIX
#define CUB_NS_POSTFIX
#include <thrust/version.h>
#if THRUST_VERSION >= 100700
#include <thrust/iterator/iterator_facade.h>
#endif
END
    echo '#include "vendor/cub.cuh"' >k.cu
    repairs own-cub-apart -E k.cu -o k.ii
    echo '#include <thrust/reduce.h>' >>k.cu
    refused nvcc-safe -E k.cu -o k.ii
    expect_err '^nvcc-safe: fix: '
}

test_each_name_that_cuda_12_had_is_repaired_or_refused() {
    need_cuda 13.0
    need_toolkit 12.9
    ok "$ROOT/scripts/removed-names" "$ENVIRONMENT"/targets/*/include
    expect_out '^repaired cudaThreadExit$'
    expect_out '^refused cudaLaunchParams$'
}

test_a_project_s_own_text_for_a_status() {
    need_header cusparse.h
    local own='static const char *cusparseGetErrorString(cusparseStatus_t s) { return "own"; }'
    local main='int main(void) { return *cusparseGetErrorString(CUSPARSE_STATUS_SUCCESS) != 111; }'
    printf '#include <cusparse.h>\n%s\n%s\n' "$own" "$main" | tee own.c >own.cpp
    printf '#include <cusparse.h>\nnamespace n { %s }\nusing namespace n;\n%s\n' "$own" "$main" >spaced.cu
    local file
    printf '#include <cusparse.h>\n%s\n%s\n%s\n' "$own" \
        'struct result { operator cusparseStatus_t() { return CUSPARSE_STATUS_SUCCESS; } };' \
        "${main/CUSPARSE_STATUS_SUCCESS/result()}" >converts.cpp
    for file in own.c own.cpp converts.cpp; do
        repairs_host own-status-text gcc -I"$INCLUDE" "$file" -o own
        ok ./own
    done
    repairs own-status-text -ptx spaced.cu
}

test_a_wrong_call_for_the_text_of_a_status() {
    need_header cusparse.h
    printf '#include <cusparse.h>\nconst char *f() { return cusparseGetErrorString("a", 2); }\n' >wrong.cpp
    refused nvcc-safe -c wrong.cpp
    expect_no_err own-status-text
}

test_a_project_s_own_nvtx_macros_beside_cub() {
    need_header nvtx3/nvToolsExt.h
    printf '#define nvtxRangePushA(a)\n#define nvtxRangePop()\n#include <thrust/fill.h>\n' >k.cu
    ok nvcc-safe -E k.cu -o k.ii
    "$NVCC" -E k.cu -o k.ii 2>/dev/null && skip 'this Thrust does not include NVTX'
    expect_rule own-nvtx-macros
    printf '#define nvtxRangePop()\n#include <nvtx3/nvToolsExt.h>\n' >k.cu
    refused nvcc-safe -E k.cu -o k.ii
}

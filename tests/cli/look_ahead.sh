# shellcheck shell=bash
# Repairs that are made with no failing attempt, and code that is left out since no GPU wants it.

# spares_an_attempt FLAG...: the unit on stdin takes one attempt, and the command that errors lead to.
spares_an_attempt() {
    cat >unit.cu
    ok nvcc-safe "$@" -c unit.cu
    expect_equal "$(last_call .attempts)" 1
    local foreseen
    foreseen=$(last_call '.final_argv | join(" ")')
    NVCC_SAFE_SKIP=look-ahead ok nvcc-safe "$@" -c unit.cu
    (($(last_call .attempts) > 1)) || fail "it looked ahead"
    expect_equal "$foreseen" "$(last_call '.final_argv | join(" ")')"
}

test_thrust_with_an_old_standard_and_a_missing_header_takes_one_attempt() {
    need_cuda 13.0
    printf '#include <thrust/version.h>\n#include <thrust/pair.h>\nthrust::counting_iterator<int> first(0);\n' >unit.cu
    ok nvcc-safe -std=c++11 -ptx unit.cu
    expect_equal "$(last_call .attempts)" 1
    expect_rule std-too-low
    expect_rule thrust-counting-iterator
    # An #error of the project's own is shown as nvcc shows it, and so are those after it.
    printf '#error first\n#error second\nint n = thrust::count;\n' >unit.cu
    refused nvcc-safe -std=c++11 -ptx unit.cu
    expect_err '#error second'
}

test_removed_interfaces_are_repaired_before_the_first_attempt() {
    need_cuda 13.0
    spares_an_attempt -arch=sm_35 <<'END'
#include <cuda.h>
#define WAIT cudaThreadSynchronize()
texture<float> line;
__global__ void sum(float *v) { v[0] = __shfl_down(tex1Dfetch(line, 0), 1); }
int start(CUcontext *context, cudaDeviceProp *card) { cuCtxCreate(context, 0, 0); WAIT; return card->clockRate; }
END
}

test_an_old_unit_gets_what_thrust_does_not_declare() {
    need_cuda 13.0
    spares_an_attempt -arch=sm_35 <<'END'
#include <thrust/version.h>
#include <thrust/functional.h>
struct twice : thrust::unary_function<int, int> {};
template <class T> T none() { return *thrust::make_counting_iterator(0); }
END
}

test_a_host_compilers_unit_is_looked_at_too() {
    need_cuda 13.0
    local command=(nvcc-safe run -- g++ "-I$(toolkit_root)/include" -c unit.cpp)
    echo 'template <class T> cudaError_t wait(T) { return cudaThreadSynchronize(); }' >unit.cpp
    ok "${command[@]}" -include cuda_runtime.h
    expect_rule thread-api
    expect_equal "$(last_call .attempts)" 1
    refused "${command[@]}"
    expect_err 'cudaError_t.* does not name a type'
}

test_what_was_foreseen_is_forgotten_when_a_header_changes() {
    need_cuda 13.0
    local unit
    for unit in unit.cu unit.cpp; do
        echo '#include <cuda_runtime.h>' >own.h
        printf '#include "own.h"\nvoid wait() { cudaThreadSynchronize(); }\n' >"$unit"
        ok nvcc-safe -c "$unit"
        expect_rule thread-api
        echo '#define cudaThreadSynchronize cudaDeviceSynchronize' >>own.h
        ok nvcc-safe -c "$unit"
        expect_equal "$(last_call .final_argv)" null
    done
}

test_what_needs_no_repair_gets_none_from_its_looks() {
    cat >unit.cu <<'END'
template <class T> struct texture { T value; };
texture<int> own;
struct card { int clockRate; };
int rate(cudaDeviceProp, card c) { return c.clockRate; }
template <class T> void unused(T t) { cudaThreadExit(t); }
#define cudaThreadSynchronize cudaDeviceSynchronize
void wait() { cudaThreadSynchronize(); }
END
    ok nvcc-safe -c unit.cu -MD -MF unit.d
    expect_equal "$(last_call .final_argv)" null
    expect_no_err
    expect_equal "$(echo * "$TMPDIR"/*)" "unit.cu unit.d unit.o $TMPDIR/*"
}

test_a_failure_reads_the_same_whether_or_not_we_looked() {
    need_cuda 13.0
    echo 'void wait() { cudaThreadSynchronize(); misspelt(); }' >unit.cu
    refused nvcc-safe -c unit.cu
    expect_err misspelt
    cp "$WORK/err" looked
    NVCC_SAFE_SKIP=look-ahead refused nvcc-safe -c unit.cu
    diff looked "$WORK/err"
    echo '__global__ void k(int *v) { v[0] = __shfl(0xffffffff, v[0], 0); }' >unit.cu
    refused nvcc-safe -arch=sm_75 -c unit.cu
    expect_err '"__shfl" is undefined'
}

test_a_guard_sees_the_uses_that_are_in_doubt() {
    cat >unit.cu <<'END'
template <class T> __device__ T swap(T v) { return __shfl_xor(0xffffffff, v, 1); }
__global__ void k(int *v) { v[0] = swap(v[1]) + __shfl(v[2], 0); }
END
    refused nvcc-safe -arch=sm_35 -ptx unit.cu
    expect_err '"__shfl_xor" is undefined'
}

test_a_library_may_hand_out_the_driver_s_properties() {
    mkdir system
    printf '#include <cuda.h>\nCUdevprop properties();\n' >system/library.h
    printf '#include <library.h>\nint rate(cudaDeviceProp) { return properties().clockRate; }\n' >unit.cu
    ok nvcc-safe -isystem system -ptx unit.cu
    expect_equal "$(last_call .final_argv)" null
}

test_a_host_unit_that_includes_the_driver_s_header_is_parsed_once() {
    need_cuda 13.0
    mkdir bin
    printf '#!/bin/sh\necho "$*" >>calls\nexec %s "$@"\n' "$(command -v g++)" >bin/g++
    chmod +x bin/g++
    printf '#include <%s>\n' cuda.h cuda_runtime.h >unit.cpp
    echo 'int rate(cudaDeviceProp *card) { return card->clockRate; }' >>unit.cpp
    ok nvcc-safe run -- bin/g++ "-I$(toolkit_root)/include" -c unit.cpp
    expect_rule device-properties
    expect_equal "$(grep -c -e -fsyntax-only calls) $(grep -c -e '-E -C' calls)" "0 1"
}

test_a_kind_of_location_from_a_library_is_no_device_number() {
    need_cuda 13.0
    mkdir system
    echo 'const cudaMemLocationType on_gpu = cudaMemLocationTypeDevice;' >system/library.h
    printf '#include <library.h>\nvoid f(int *p) { cudaMemPrefetchAsync(p, 4, on_gpu); }\n' >unit.cu
    refused nvcc-safe -isystem system -ptx unit.cu
    expect_err 'error.*cudaMemLocationType'
}

test_the_driver_takes_a_device_number_but_no_kind_of_location() {
    need_cuda 13.0
    mkdir system
    printf '%s\n' '#include <cuda.h>' 'const CUdevice first = 0;' \
        'const CUmemLocationType on_gpu = CU_MEM_LOCATION_TYPE_DEVICE;' >system/library.h
    local call
    for call in 'cuMemPrefetchAsync(p, 4, WHERE, 0)' \
        'cuMemAdvise(p, 4, CU_MEM_ADVISE_SET_ACCESSED_BY, WHERE)'; do
        printf '#include <library.h>\nvoid f(CUdeviceptr p) { %s; }\n' "$call" >unit.cu
        refused nvcc-safe -isystem system -DWHERE=on_gpu -ptx unit.cu
        expect_err 'error.*CUmemLocation'
        ok nvcc-safe -isystem system -DWHERE=first -ptx unit.cu
        expect_rule driver-signatures
    done
}

test_one_units_repairs_make_the_rest_of_its_build_look() {
    need_cuda 13.0
    local name
    for name in first second other; do
        printf '#if SIZE > 1\nvoid wait() { cudaThreadSynchronize(); }\n#endif\n' >"$name.cu"
    done
    NVCC_SAFE_BUILD=one ok nvcc-safe -DSIZE=2 -ptx first.cu
    expect_equal "$(last_call .attempts)" 2
    NVCC_SAFE_BUILD=one ok nvcc-safe -DSIZE=2 -ptx second.cu
    expect_equal "$(last_call .attempts)" 1
    NVCC_SAFE_BUILD=two ok nvcc-safe -DSIZE=2 -ptx other.cu
    expect_equal "$(last_call .attempts)" 2
}

test_dead_targets_give_way_to_machine_code_for_the_wanted_gpus_alone() {
    need_cuda 13.0
    write_kernel k.cu
    NVCC_SAFE_TARGETS=90 ok nvcc-safe -arch=sm_35 -c k.cu
    expect_equal "$(codes_in k.o)" "compute_75 sm_90"
    NVCC_SAFE_TARGETS="75 90" ok nvcc-safe -arch=sm_35 -c k.cu
    expect_equal "$(codes_in k.o)" "compute_75 sm_75 sm_90"
}

# Version 0.1.0 gave such objects machine code for sm_75, with or without the wanted GPU's.
test_a_device_link_keeps_the_kernels_of_objects_that_have_other_code() {
    need_cuda 13.0
    local name
    for name in fresh both only_75; do write_kernel "$name.cu" "kernel_$name"; done
    "$NVCC" -dc -gencode 'arch=compute_75,code=[sm_75,sm_90,compute_75]' both.cu
    "$NVCC" -dc -arch=sm_75 only_75.cu
    export NVCC_SAFE_TARGETS=90
    ok nvcc-safe -arch=sm_35 -dc fresh.cu
    ok nvcc-safe -arch=sm_35 -dlink fresh.o both.o only_75.o -o linked.o
    expect_equal "$(codes_in linked.o)" sm_90
    ok nvcc-safe -arch=sm_35 -dlink -Xnvlink -v fresh.o both.o only_75.o -o linked.o
    for name in fresh both only_75; do expect_err "properties for '.*kernel_$name"; done
}

test_the_summary_says_what_prune_would_save() {
    stand_in ptxas <<'END'
[[ $* != *sm_80* ]] || sleep 6
exec "$real" "$@"
END
    write_kernel k.cu
    local command=(nvcc -gencode 'arch=compute_80,code=[sm_80,sm_90]' -fatbin k.cu)
    NVCC_SAFE_TARGETS=90 ok nvcc-safe run -- "${command[@]}"
    expect_err "time: .* went to code that the wanted GPUs never load; NVCC_SAFE_PRUNE=on"
    NVCC_SAFE_PRUNE=on NVCC_SAFE_TARGETS=90 ok nvcc-safe run -- "${command[@]}"
    expect_no_err time:
}

# shellcheck shell=bash
# Kernels that go through the wrapper of NVRTC are right, and do not hang, as PTX and as machine code.
# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

test_old_kernels_through_nvrtc() {
    need_gpu
    need_header nvrtc.h
    local folder=$ROOT/tests/gpu/nvrtc target kernel
    ok nvcc-safe -DRUN -DFOLDER="\"$folder\"" "$folder/compile.cpp" -lnvrtc -lcuda -o compile
    export LD_LIBRARY_PATH=$LIBRARIES${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
    for target in compute_35 sm_35; do
        for kernel in PLAIN SUM SUM_AND_UPDATE DOUBLE_SHUFFLE VOTE SHORT_VOTE INLINE_PTX TANH LOCK CALLED_LOCK TICKET \
            SHARED_FLAG ATOMIC_POLL; do
            ok timeout 20 ./compile "$kernel" -arch="$target" --use_fast_math
        done
        ! cuda_at_least 13.0 || ok timeout 20 ./compile BIT_FIELDS -arch="$target" -- LOCK_AND_VOTE -arch="$target"
    done
}

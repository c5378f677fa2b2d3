# shellcheck shell=bash
# What each repair of old kernels costs at run time.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"
if ! (need_gpu) >/dev/null; then
    echo "The run-time cost of the repairs: skipped, there is no GPU"
    exit 0
fi
export NVCC_SAFE_TARGETS=local NVCC_SAFE_QUIET=on

echo "Kernels on $(nvidia-smi --query-gpu=name --format=csv,noheader | head -n 1), ms (best of ten)"
row "" arithmetic divergent publishing reducing rereading
repairs=(lock-step missing-fence warp-reduction stale-loads)
for repair in "no repair" "${repairs[@]}"; do
    NVCC_SAFE_SKIP="${repairs[*]/$repair/} unfenced-publish lazy-loading eager-loading" nvcc-safe -arch=sm_30 -w "$ROOT/tests/bench/kernels.cu" -o kernels
    read -ra times < <(./kernels)
    row "$repair" "${times[@]}"
done

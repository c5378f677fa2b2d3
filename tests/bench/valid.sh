# shellcheck shell=bash
# Valid kernels, built bare and through us, must be right and take the same time.
#
#   bash tests/bench/valid.sh [NAME...]
#
# Bare nvcc refuses old targets, so those builds are compared with its build for no target, which
# has the same virtual architecture. The status is 1 if a build is wrong, hangs, or is over the limit.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"
if ! (need_gpu) >/dev/null; then
    echo "Valid kernels: skipped, there is no GPU"
    exit 0
fi
export NVCC_SAFE_TARGETS=local
limit=1.05
today=$(nvidia-smi --query-gpu=compute_cap --format=csv,noheader | head -n 1 | tr -d .)
live='-gencode arch=compute_80,code=[sm_80,compute_80]'
declare -A command=(
    [bare-none]="$NVCC"
    [bare-mixed]="$NVCC $live"
    [bare-today]="$NVCC -arch=sm_$today"
    [none]="nvcc-safe"
    [kepler]="nvcc-safe -arch=sm_30"
    [pascal]="nvcc-safe -gencode arch=compute_52,code=sm_52 -gencode arch=compute_61,code=sm_61"
    [mixed]="nvcc-safe -gencode arch=compute_35,code=sm_35 -gencode arch=compute_60,code=sm_60 $live"
    [today]="nvcc-safe -arch=sm_$today"
)
declare -A baseline=([none]=bare-none [kepler]=bare-none [pascal]=bare-none [mixed]=bare-mixed [today]=bare-today)
ours=(none kepler pascal mixed today)
builds=(bare-none bare-mixed bare-today "${ours[@]}")
names=("$@")
(($#)) || mapfile -t names < <(basename -s .cu "$ROOT"/tests/bench/valid/*.cu)

cc -O2 -D_GNU_SOURCE "$ROOT/tests/bench/valid_runner.c" -ldl -o runner
for name in "${names[@]}"; do
    for build in "${builds[@]}"; do
        while (($(jobs -pr | wc -l) >= $(nproc))); do wait -n || true; done
        read -ra words <<<"${command[$build]}"
        "${words[@]}" -O3 -shared -Xcompiler -fPIC "$ROOT/tests/bench/valid/$name.cu" -o "$name.$build" 2>"$name.$build.log" &
    done
done
wait

# Runs the builds of one program. `ms` keeps each one's best time so far, and `ratios` follows it.
measure() {
    local i build
    read -ra times < <(./runner "${builds[@]/#/./$1.}" 2>&1) && ((${#times[@]} == ${#builds[@]})) || return 1
    for i in "${!builds[@]}"; do
        build=${builds[i]}
        ms[$build]=$(printf '%s\n' "${times[i]}" "${ms[$build]-${times[i]}}" | sort -n | head -n 1)
    done
    ratios=()
    for build in "${ours[@]}"; do
        ratios+=("$(calculate %.3f "${ms[$build]} / ${ms[${baseline[$build]}]}")")
    done
}

within_limit() {
    [[ $(calculate %d "$(printf '%s\n' "${ratios[@]}" | sort -n | tail -n 1) <= $limit") == 1 ]]
}

echo "Valid kernels on $(nvidia-smi --query-gpu=name --format=csv,noheader | head -n 1): our time over bare nvcc's"
row "" "bare, ms" "${ours[@]}"
missed=()
for name in "${names[@]}"; do
    declare -A ms=()
    # Kernels that contend vary by a tenth with the same machine code, so a miss gets more runs.
    for ((run = 0; run < 5; run++)); do
        if ! measure "$name"; then
            row "$name" "${times[*]}"
            missed+=("$name")
            continue 2
        fi
        ! within_limit || break
    done
    rules=$(cat "$name".*.log | grep -oE '\[(missing-fence|stale-loads|warp-reduction|no-lock-step)\]' | sort -u | xargs) || true
    row "$name $rules" "${ms[bare-today]}" "${ratios[@]}"
    within_limit || missed+=("$name")
done
echo "$((${#names[@]} - ${#missed[@]})) of ${#names[@]} are right and within $limit in every build${missed:+; not: ${missed[*]}}"
exit $((${#missed[@]} > 0))

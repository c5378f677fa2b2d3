# shellcheck shell=bash
# What a call that needs nothing costs, with every default: GPU lookup, supervision, checks and log.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"
unset NVCC_SAFE_TARGETS NVCC_SAFE_BUILD

echo '__global__ void k() {}' >k.cu
command=(-arch=native -Wno-deprecated-gpu-targets -c k.cu -o k.o)
nvidia-smi -L >/dev/null 2>&1 || command[0]=-arch=sm_80
mkdir stub
cc -O2 "$ROOT/tests/bench/stub_nvcc.c" -o stub/nvcc
touch stub/nvcc.profile

bare() { "$NVCC" "${command[@]}"; }
safe() { nvcc-safe "${command[@]}"; }
bare_again() { bare; }
stub() { stub/nvcc "${command[@]}"; }
safe_on_stub() { NVCC_SAFE_NVCC=stub/nvcc nvcc-safe "${command[@]}"; }

safe
[[ $(last_call .final_argv) == null ]] || fail "the call was changed"
stages=$(last_call '.stages | length')
race "${ROUNDS:-40}" bare safe bare_again
safe_on_stub
expect_equal "$(last_call .toolkit)" "$CUDA_VERSION"
disabled_on_stub() { NVCC_SAFE_DISABLE=on safe_on_stub; }
race 500 stub safe_on_stub disabled_on_stub

# Under `run`, gcc's calls are held against their project, which here has no CUDA in 100 folders.
mkdir -p project/{1..100}
touch project/Makefile project/{1..100}/{Makefile,a.c,b.c,c.h}
# shellcheck disable=SC2016 # the inner shell expands it
fifty_calls='cd project/1 && for _ in $(seq 50); do gcc -c a.c; done'
# counted NAME COMMAND...: also notes its CPU time, which other work on the machine disturbs less.
counted() {
    local TIMEFORMAT='%U %S'
    { time "${@:2}" 2>&3; } 3>&2 2>>"$WORK/cpu.$1"
}
bare_gcc() { counted bare_gcc sh -c "$fifty_calls"; }
safe_gcc() { counted safe_gcc nvcc-safe run -- sh -c "$fifty_calls"; }
race 20 bare_gcc safe_gcc
for name in bare_gcc safe_gcc; do
    median[cpu_$name]=$(awk '{ print ($1 + $2) * 1000 }' "$WORK/cpu.$name" | sort -n | sed -n 10p)
done

mkdir kept
"$NVCC" "${command[@]}" --keep --keep-dir kept
fake_toolkit
cc -O2 "$ROOT/tests/bench/instant_stage.c" -o instant
REAL=$(command -v gcc)
export KEPT=$PWD/kept REAL
for stage in bin/{gcc,cudafe++,ptxas,fatbinary} nvvm/bin/cicc; do ln -sf "$PWD/instant" "$TOOLKIT/$stage"; done
bare_instant() { "$TOOLKIT/bin/nvcc" "${command[@]}"; }
safe_instant() { safe; }
safe_instant
expect_equal "$(last_call '.stages | length')" "$stages"
race 500 bare_instant safe_instant

# compare LABEL BASELINE OURS FORMAT SCALE
compare() {
    row "$1" "${median[$2]}" "${median[$3]}" "$(calculate "$4" "$5 * (${median[$3]} - ${median[$2]})")"
}

percent="100 / ${median[bare]}"
echo "A call that needs nothing (medians)"
row "" "bare, ms" "nvcc-safe, ms" added
compare "a stub compiler" stub safe_on_stub '%+.2f ms' 1
compare "  with disable=on: our process and its libraries" stub disabled_on_stub '%+.2f ms' 1
compare "50 calls of gcc on an empty file, under run" bare_gcc safe_gcc '%+.2f ms each' 0.02
compare "  the same in CPU time" cpu_bare_gcc cpu_safe_gcc '%+.2f ms each' 0.02
compare "the smallest compile" bare safe %+.2f%% "$percent"
compare "  the noise: bare nvcc against itself" bare bare_again %+.2f%% "$percent"
compare "the same, with its $stages stages made instant" bare_instant safe_instant '%+.2f ms' 1
row "  that, as a share of the smallest compile" "" "" \
    "$(calculate %+.2f%% "$percent * (${median[safe_instant]} - ${median[bare_instant]})")"
row "our peak memory, MB" "" "$(PEAK=1 safe_on_stub | awk '/^VmHWM/ { printf "%.1f", $2 / 1024 }')"

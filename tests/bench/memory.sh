# shellcheck shell=bash
# A parallel build under a real memory limit that holds two of its compiles: bare nvcc at each -j,
# and nvcc-safe at a -j that is far too high. UNITS and ROUNDS set the size.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/cli/memory_cap.sh
. "$ROOT/tests/cli/memory_cap.sh"
unset NVCC_SAFE_BUILD
units=${UNITS:-6}

cp "$ROOT/tests/bench/sort.cu" .
ok nvcc-safe -arch=sm_80 -c sort.cu
peak=$(($(last_call .peak_kb) / 1024))
limit=$((peak * 5 / 2))
(make_control_group $limit) || exit 0
make_control_group $limit
trap 'rmdir "$group"; rm -rf "$WORK"' EXIT
# shellcheck disable=SC2016 # for make to expand
printf 'all: %s\n%%.o:\n\t$(NVCC) -arch=sm_80 -c sort.cu -o $@\n' "$(seq -f %g.o -s ' ' "$units")" >Makefile

kills() {
    cat "$group"/memory.{oom_control,events} 2>/dev/null | sed -n 's/^oom_kill //p' || true
}
build() { capped make -r -B "-j$1" NVCC="$2"; }
# counted NAME JOBS COMPILER: also notes the CPU time, which shows work that was done twice.
counted() {
    local TIMEFORMAT='%U + %S'
    { time build "${@:2}" 2>&3; } 3>&2 2>"$WORK/cpu.$1"
}

run build "$units" "$NVCC"
lost="status $status"
bare_kills=$(kills)

bare_1() { counted bare_1 1 "$NVCC"; }
bare_2() { counted bare_2 2 "$NVCC"; }
before_first() { ok nvcc-safe clean && rm -f "$NVCC_SAFE_GATE.memory"; }
first() { counted first "$units" nvcc-safe; }
before_again() { rm -f "$NVCC_SAFE_GATE.memory"; }
again() { counted again "$units" nvcc-safe; }
# This depends less than the time on what else the machine is doing.
note_overlap() {
    overlap[$1]=$(nvcc-safe log --json -n "$units" | jq -s '[.[].stages[]] |
        (map(.duration_us) | add) / ((map(.start_us + .duration_us) | max) - (map(.start_us) | min))')
}
declare -A overlap
after_first() { note_overlap first; }
after_again() { note_overlap again; }
race "${ROUNDS:-1}" bare_1 bare_2 first again

best=$(calculate %f "${median[bare_1]} < ${median[bare_2]} ? ${median[bare_1]} : ${median[bare_2]}")
timed_row() {
    row "$1" "$(calculate %.1f "${median[$2]} / 1000")" "$(calculate %.2f "${median[$2]} / $best")" \
        "$(calculate %.1f "$(<"$WORK/cpu.$2")")"
}
row "$units Thrust units of $peak MB each, in $limit MB" seconds 'to the best' 'last CPU s'
row "bare nvcc, -j$units: $bare_kills killed" "$lost" ''
timed_row "bare nvcc, -j1" bare_1
timed_row "bare nvcc, -j2" bare_2
timed_row "nvcc-safe, -j$units, with an empty log" first
timed_row "nvcc-safe, -j$units, again" again
row "Stages at work, on average: empty log, again" "$(calculate %.2f "${overlap[first]}")" "$(calculate %.2f "${overlap[again]}")"
row "Kills in all of the timed builds" "$(($(kills) - bare_kills))" ''

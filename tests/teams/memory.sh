# shellcheck shell=bash
# Builds under a real memory limit, in which the kernel must kill nothing.
# shellcheck source=tests/cli/memory_cap.sh
. "$ROOT/tests/cli/memory_cap.sh"

# build_within MEGABYTES: six jobs at once, which bare nvcc loses.
build_within() {
    make_control_group "$1"
    # shellcheck disable=SC2016 # for make to expand
    printf 'all: 1.o 2.o 3.o 4.o 5.o 6.o\n%%.o:\n\t$(NVCC) -arch=sm_80 -c k.cu -o $@\n' >Makefile
    refused capped make -r -B -j6 NVCC="${NVCC_SAFE_NVCC:-$NVCC}"
    expect_err 'Killed|signal 9'
    ok nvcc-safe clean
    rm -f "$NVCC_SAFE_GATE.memory" ./*.o "$WORK"/*.runs
    ok capped make -r -B -j6 NVCC=nvcc-safe
    expect_err '\[memory-wait\]'
    expect_equal "$(nvcc-safe log --json | jq -sc 'map(.outcome) | unique')" '["ok"]'
    expect_equal "$(echo ./*.o)" "$(echo ./{1..6}.o)"
}

test_small_units_wait_for_each_other() {
    write_kernel k.cu
    ok nvcc-safe -arch=sm_80 -c k.cu -o "$WORK/alone.o"
    build_within $(($(last_call .peak_kb) * 5 / 2 / 1024))
}

# A few lines make the front end take several times what the size of its input suggests.
test_stages_that_outgrow_every_guess_are_started_again() {
    cat >k.cu <<'END'
template <int Depth, int Id> struct tree {
    static constexpr int size = tree<Depth - 1, 2 * Id>::size + tree<Depth - 1, 2 * Id + 1>::size;
};
template <int Id> struct tree<0, Id> { static constexpr int size = 1; };
__global__ void k(int *v) { *v = tree<16, 1>::size; }
END
    # shellcheck disable=SC2016 # for the script to expand
    stand_in cudafe++ <<<'exec "$real" "$@"'
    ok nvcc-safe -arch=sm_80 -c k.cu -o "$WORK/alone.o"
    build_within $(($(last_call .peak_kb) * 5 / 2 / 1024))
    (($(runs_of cudafe++) > 6)) || fail "no stage was started again"
}

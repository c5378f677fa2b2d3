# shellcheck shell=bash
# A parallel build under a real memory limit, where the kernel does the killing.

# Sets $group to a new control group inside our own, with that many megabytes and no swap.
make_control_group() {
    local bytes=$(($1 << 20)) old new
    old=/sys/fs/cgroup/memory$(sed -n 's/^[0-9]*:memory://p' /proc/self/cgroup)
    new=/sys/fs/cgroup$(sed -n 's/^0:://p' /proc/self/cgroup)
    if [[ -e $old/memory.limit_in_bytes ]] && group=$(mktemp -d "$old/nvcc-safe.XXXXXX"); then
        trap 'rmdir "$group"' EXIT
        echo "$bytes" >"$group/memory.limit_in_bytes"
        echo 0 >"$group/memory.swappiness"
    elif grep -qsw memory "$new/cgroup.subtree_control" && group=$(mktemp -d "$new/nvcc-safe.XXXXXX"); then
        trap 'rmdir "$group"' EXIT
        echo "$bytes" >"$group/memory.max"
        [[ ! -e $group/memory.swap.max ]] || echo 0 >"$group/memory.swap.max"
    else
        skip "a control group with a memory limit cannot be made here"
    fi
}

capped() {
    (echo "$BASHPID" >"$group/cgroup.procs" && exec "$@")
}

test_a_build_that_runs_out_of_memory_finishes() {
    # One compile fits, with room for the others' drivers, and eight do not.
    write_kernel k.cu
    ok nvcc-safe -arch=sm_80 -c k.cu -o "$WORK/alone.o"
    make_control_group $(($(last_call .peak_kb) / 1024 + 100))
    # shellcheck disable=SC2016 # for make to expand
    printf 'all: 1.o 2.o 3.o 4.o 5.o 6.o 7.o 8.o\n%%.o:\n\t$(NVCC) -arch=sm_80 -c k.cu -o $@\n' >Makefile
    refused capped make -r -B -j8 NVCC="$NVCC"
    expect_err 'Killed|signal 9'
    NVCC_SAFE_SKIP=memory-wait ok capped make -r -B -j8 NVCC=nvcc-safe
    expect_err 'ran out of memory .*run alone'
    expect_equal "$(echo ./*.o)" "$(echo ./{1..8}.o)"
}

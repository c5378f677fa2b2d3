# shellcheck shell=bash
# Nothing but a finished, repaired file is ever under an output's name.

# The first attempt succeeds, with a warning that calls for a second.
write_unreturning() {
    echo 'int bump(int *n) { ++*n; }' >"$1"
}

# host_compiler: bin/g++ compiles for real, and then runs the script on stdin. In it, $count is the
# number of this compile, from 1.
host_compiler() {
    mkdir -p bin
    {
        printf '#!/bin/bash\nreal=%q\ncounter=%q\n' "$(command -v g++)" "$WORK/g++.runs"
        # shellcheck disable=SC2016 # for the script to expand
        echo '[[ " $* " == *" -c "*k.cpp* ]] || exec "$real" "$@"' \
            '; "$real" "$@" || exit; echo >>"$counter"; count=$(wc -l <"$counter")'
        cat
    } >bin/g++
    chmod +x bin/g++
    : >"$WORK/g++.runs"
}

# Runs a command in a process group of its own, which `kill -KILL 0` in a stand-in then ends.
killed() {
    refused setsid -w "$@"
}

expect_files() {
    expect_equal "$(find . -maxdepth 1 -type f -printf '%P\n' | sort | xargs)" "$1"
}

test_a_kill_after_either_attempt_leaves_the_earlier_object() {
    write_unreturning k.cpp
    printf '[again]\nreason = r\ndriver = host\nwarning = no return statement\naction = add -DAGAIN\n' >my.rules
    local moment
    for moment in 1 2; do
        echo earlier >k.o
        host_compiler <<<"((count < $moment)) || kill -KILL 0"
        killed nvcc-safe -ccbin bin/g++ -O2 -c k.cpp
        expect_equal "$(runs_of g++) $(<k.o)" "$moment earlier"
        host_compiler <<<"((count < $moment)) || kill -KILL 0"
        NVCC_SAFE_RULES=$PWD/my.rules killed nvcc-safe run -- bin/g++ -O2 -c k.cpp
        expect_equal "$(runs_of g++) $(<k.o)" "$moment earlier"
    done
}

test_a_kill_behind_ccache_leaves_no_object() {
    need ccache
    write_unreturning k.cpp
    host_compiler <<<'kill -KILL 0'
    NVCC_SAFE_LAUNCHER=ccache killed nvcc-safe -ccbin bin/g++ -O2 -c k.cpp -o k.o
    [[ ! -e k.o ]]
}

test_a_kill_before_the_ptx_is_edited_leaves_none() {
    stand_in cicc <<'END'
"$real" "$@" && kill -KILL 0
END
    write_kernel k.cu
    killed nvcc-safe -arch=sm_35 -ptx k.cu
    [[ $(runs_of cicc) == 1 && ! -e k.ptx ]]
}

test_a_later_attempt_that_fails_leaves_nothing_of_the_first() {
    write_unreturning k.cpp
    host_compiler <<<'((count < 2)) || { echo "k.s: Fatal error: No space left on device"; exit 1; }'
    refused nvcc-safe -ccbin bin/g++ -O2 -c k.cpp
    expect_files k.cpp
}

test_one_failure_of_a_later_attempt_does_not_cost_the_repair() {
    write_unreturning k.cpp
    host_compiler <<<'((count != 2)) || { echo "g++: error: the licence server is busy"; exit 1; }'
    ok nvcc-safe -ccbin bin/g++ -O2 -c k.cpp
    expect_rule missing-return
    expect_no_err 'not repaired'
}

test_an_archive_holds_only_the_last_attempt() {
    write_unreturning k.cpp
    ok nvcc-safe -O2 --keep -lib k.cpp
    expect_equal "$(last_call .attempts) $(ar t a.a | wc -l)" '2 1'
    expect_files 'a.a k.cpp k.o'
}

test_a_cubin_that_a_full_disk_cut_short_is_a_failure() {
    stand_in ptxas <<'END'
"$real" "$@" && { ((count > 1)) || truncate -s 512 "${@: -1}"; }
END
    printf '.version 7.0\n.target sm_80\n.address_size 64\n.entry k() { ret; }\n' >k.ptx
    refused nvcc-safe -arch=sm_80 -cubin k.ptx
    expect_err 'a disk is full'
    expect_files k.ptx
    ok nvcc-safe -arch=sm_80 -cubin k.ptx
    "$NVCC" -arch=sm_80 -cubin k.ptx -o bare.cubin
    cmp k.cubin bare.cubin
}

# same_files COMPILER ARGS...: it writes the same files and messages under `run` as without.
same_files() {
    rm -rf made bare && mkdir made
    run "$@"
    # shellcheck disable=SC2154 # run sets it
    local bare_status=$status
    mv made bare && mv "$WORK/err" bare.err && mkdir made
    run nvcc-safe run -- "$@"
    expect_status "$bare_status"
    diff -r bare made || fail "other files from: $*"
    sed /^nvcc-safe/d "$WORK/err" | diff bare.err -
}

test_a_draft_shows_in_no_file_and_no_message() {
    echo 'int main(void) { return 0; }' >k.c
    echo '{ global: main; };' >k.map
    local flags
    for flags in '-c -MMD -MP' '-c -g -gsplit-dwarf -fstack-usage' '-c --coverage -frandom-seed=1' \
        '-g -MD' '-g -gsplit-dwarf' '-shared -Wl,--version-script=k.map' '-Wl,-z,execstack,-N -static'; do
        # shellcheck disable=SC2086 # they are several
        same_files gcc $flags k.c -o made/k.out
    done
    same_files gcc -c k.c -o made/missing/k.o
    same_files gcc k.c -o k.c
    [[ -s k.c ]]
}

test_a_failed_link_removes_the_program_and_a_failed_compile_does_not() {
    echo 'int lost(void); int main(void) { return lost(); }' >k.c
    echo 'int main(void) { return slip; }' >slip.c
    touch a.out
    refused nvcc-safe run -- gcc slip.c
    [[ -e a.out ]]
    refused nvcc-safe run -- gcc k.c
    [[ ! -e a.out ]]
}

test_a_source_with_no_error_gets_its_object_beside_one_that_fails() {
    echo 'int good;' >good.c
    echo 'int bad = slip;' >bad.c
    refused nvcc-safe -c good.c bad.c
    expect_files 'bad.c good.c good.o'
}

test_a_script_around_nvcc_finds_the_output() {
    # shellcheck disable=SC2016 # for the script to expand
    printf '#!/bin/sh\n%q "$@" && case "$*" in *k.c*) cp k.o copy.o ;; esac\n' "$NVCC" >nvcc
    chmod +x nvcc
    echo 'int one;' >k.c
    NVCC_SAFE_NVCC=$PWD/nvcc ok nvcc-safe -c k.c
    cmp k.o copy.o
}

# For the newer targets nvcc has ptxas read the PTX again.
test_ptx_that_is_checked_after_it_is_written() {
    write_kernel k.cu
    "$NVCC" -arch=sm_90 -ptx k.cu -o bare.ptx
    ok nvcc-safe -arch=sm_90 -ptx k.cu
    cmp bare.ptx k.ptx
    echo '__global__ void k() { asm("no.such.instruction;"); }' >k.cu
    refused nvcc-safe -arch=sm_90 -ptx k.cu
    expect_err '^ptxas k\.ptx'
}

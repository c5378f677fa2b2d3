# shellcheck shell=bash
# Exceptions, locked files and interrupts on Windows. tests/unit/msvc_test.c has the wordings.
# shellcheck source=tests/windows/lib.sh
. "$ROOT/tests/windows/lib.sh"

test_each_exception_is_retried() {
    local death
    for death in fault=C0000005 overflow=C00000FD abort=C0000409; do
        orders $(($(compiles) + 1)) "${death%=*}" 'from the discarded try'
        ok nvcc-safe -c k.cu -o k.obj
        expect_err "0x${death#*=}.*flaky"
        expect_no_out discarded
        expect_equal "$(last_call '[.outcome, .attempts] | join(" ")')" "recovered 2"
    done
}

test_a_stage_that_dies_is_retried_in_any_language() {
    orders 1 fail "nvcc error   : 'cudafe++' died with status 0xC0000005 (ACCESS_VIOLATION)"
    orders 2 fail $'k.cu(9): erreur irr\x82cup\x82rable C1001\xff: erreur interne du compilateur'
    orders 3 fail $'k.cu(9): Schwerwiegender Fehler C1060: Kein verf\x81gbarer Speicher'
    ok nvcc-safe -c k.cu
    expect_equal "$(last_call '[.outcome, .attempts] | join(" ")')" "recovered 4"
}

test_a_lasting_crash_keeps_its_status_and_leaves_a_script_that_replays_it() {
    local words=(-c k.cu '-DTEXT="a & b"' '-DPART=100%' '-DPAIR=(a|b)^c<d>')
    orders all fault
    CL='/GL /MD' run nvcc-safe "${words[@]}" -o k.obj
    expect_status 5 # the low byte of 0xC0000005
    expect_err 'repeatable'
    [[ ! -e k.obj ]] || fail "the half-written object was left"
    expect_equal "$(last_call .status)" $((0xC0000005 - (1 << 32)))
    local bundle
    bundle=$(last_call .bundle)
    bundle=${bundle#Z:}
    bundle=${bundle//\\//}
    grep -q 'replay.cmd' "$bundle/report.md"
    cmp k.cu "$bundle/input/k.cu"
    grep -q preprocessed "$bundle/input/k.compute_75.ii"

    ok nvcc-safe replay -n 2 last
    expect_out '^2 of 2 runs crashed'
    [[ $(last_arguments) == "$(IFS='|' && echo "${words[*]}")|-o|"* ]] || fail "$(last_arguments)"
    expect_equal "$(head -n 1 "env.$(compiles)")" /MD
    rm 'do'
    ok nvcc-safe replay -n 1 last
    expect_out '^0 of 1 runs crashed.*does not crash by itself'
    expect_equal "$(ls "$WORK/tmp")" ""
}

test_a_command_too_long_for_cmd_is_replayed_too() {
    orders all fault
    NVCC_SAFE_RETRIES=0 refused nvcc-safe -c k.cu -IC:\\include\\folder\\number{1..600}
    ok nvcc-safe replay -n 1 last
    expect_out '^1 of 1 runs crashed'
    expect_equal "$(grep -cF 'folder\number' options.2)" 600
}

test_a_locked_file_is_retried_after_a_pause() {
    local locked="k.cu : fatal error C1083: Cannot open compiler generated file: 'k.obj': Permission denied"
    orders 1 fail "$locked"
    ok nvcc-safe -c k.cu
    expect_err '^nvcc-safe: warning: ran 2 times, with pauses.*\[file-locked\]'
    expect_err 'virus scanner.*\[file-locked\]'
    expect_equal "$(last_call '[.outcome, .attempts, .bundle == null] | join(" ")')" "ok 2 true"

    orders all fail "$locked"
    NVCC_SAFE_RETRIES=1 run nvcc-safe -c k.cu
    expect_status 2
    expect_out '^k.cu : fatal error C1083'
    expect_err 'a file is locked'
    expect_equal "$(compiles)" 4
}

interrupt_with() {
    orders 1 hang
    "$WINE" "$EXE" -c k.cu -o k.obj >"$WORK/out" 2>"$WORK/err" &
    local pid=$!
    wait_for sleeper_runs
    kill "-$1" "$pid"
    run wait "$pid"
    wait_for sleeper_is_gone
    expect_equal "$(compiles)" 1
}

test_ctrl_c_ends_every_child_and_removes_the_output() {
    interrupt_with INT
    expect_status $((0xC000013A & 255))
    [[ ! -e k.obj ]] || fail "the half-written object was left"
}

test_a_kill_ends_every_child() {
    interrupt_with KILL
}

test_a_dead_compilers_children_end_but_a_good_ones_server_stays() {
    orders 1 orphan
    ok nvcc-safe -c k.cu
    wait_for sleeper_is_gone
    orders 3 serve
    ok nvcc-safe -c k.cu
    sleep 0.5
    sleeper_runs || fail "the server was ended"
    kill -KILL "$(pgrep -f -- "--sleep $STAND_IN_MARK")"
}

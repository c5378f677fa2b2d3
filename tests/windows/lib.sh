# shellcheck shell=bash
# For tests of nvcc-safe.exe under Wine, on top of tests/cli/lib.sh. The compiler is a stand-in:
# stand_ins/nvcc.c says what it records and how it is told to misbehave.

start_wine() {
    set -eEuo pipefail
    trap 'echo "${BASH_SOURCE[0]##*/}:$LINENO: failed: $BASH_COMMAND" >&2' ERR
    unset "${!NVCC_SAFE_@}" "${!CUDA@}" "${!NVCC_@}" CL _CL_
    WINE=$ROOT/tests/windows/wine
    EXE=$BUILD/windows/nvcc-safe.exe
    # shellcheck disable=SC2034 # for need_environment
    USERS_HOME=$HOME
    [[ -f $BUILD/windows/wine/system.reg ]] || skip "it takes make windows-tests"
    "$WINE" --wake >/dev/null 2>&1
    mkdir "$WORK/tmp"
    # Wine makes WINEPATH the start of PATH, and WINETMP TMP.
    WINETMP=$(native "$WORK/tmp") NVCC_SAFE_DIR=$(native "$WORK/cache")
    export WINETMP NVCC_SAFE_DIR LC_ALL=C.UTF-8 NVCC_SAFE_TARGETS=none NVCC_SAFE_BUILD=none
    write_kernel k.cu
}

start_test() {
    start_wine
    TOOLKIT=$BUILD/windows/tests/toolkit
    WINEPATH=$(native "$TOOLKIT/bin")
    export WINEPATH STAND_IN_MARK=${WORK##*/}
}

native() {
    printf 'Z:%s' "${1//\//\\}"
}

nvcc-safe() {
    "$WINE" "$EXE" "$@"
}

# orders N VERB [LINE...]: for compile number N, or for each if N is "all".
orders() {
    local file=do.$1
    [[ $1 != all ]] || file='do'
    printf '%s\n' "$2" >"$file"
    (($# < 3)) || printf '%s\r\n' "${@:3}" >>"$file"
}

compiles() {
    find . -maxdepth 1 -name 'args.*' | wc -l
}

# The arguments of the last compile, with a bar between them.
last_arguments() {
    tr '\0' '|' <"args.$(compiles)" | sed '$s/|$//'
}

expect_arguments() {
    expect_equal "$(last_arguments)" "$(IFS='|' && printf '%s' "$*")"
}

sleeper_runs() {
    pgrep -f -- "--sleep $STAND_IN_MARK" >/dev/null
}

sleeper_is_gone() {
    ! sleeper_runs
}

# shellcheck shell=bash
# What the tests of legacy repairs share.

# shellcheck disable=SC2034 # the tests read it
PROGRAMS=$ROOT/tests/gpu/legacy

# Sets $INCLUDE and $LIBRARIES to the real toolkit's folders.
find_toolkit() {
    local profile
    profile=$("$NVCC" --dryrun -c k.cu 2>&1)
    INCLUDE=$(sed -n 's/^#\$ INCLUDES="-I\([^"]*\)".*/\1/p' <<<"$profile")
    INCLUDE=${INCLUDE:-/usr/include}
    LIBRARIES=$(readlink -f "$(sed -n 's/^#\$ LIBRARIES=.*[ "]-L\([^" ]*\).*/\1/p' <<<"$profile")")
}

need_header() {
    find_toolkit
    [[ -e $INCLUDE/$1 ]] || skip "this toolkit is installed without $1"
}

expect_rules() {
    local rule
    for rule in $1; do expect_rule "$rule"; done
}

# repairs 'RULE...' ARGS...: nvcc fails, and we succeed by those rules.
repairs() {
    refused "$NVCC" "${@:2}"
    ok nvcc-safe "${@:2}"
    expect_rules "$1"
}

# repairs_host 'RULE...' COMMAND...: the same for gcc or clang under `run`.
repairs_host() {
    refused "${@:2}"
    ok nvcc-safe run -- "${@:2}"
    expect_rules "$1"
}

# refuses RULE ARGS...: we fail as nvcc does, with that rule's advice.
refuses() {
    refused nvcc-safe "${@:2}"
    expect_err "^nvcc-safe: error: .* \[$1\]$"
    expect_err "^nvcc-safe: fix: .* \[$1\]$"
}

# For a program of tests/gpu/legacy, which checks what it can and exits 77 when it needs a GPU.
expect_passes_or_needs_gpu() {
    ok_on_gpu "$@"
}

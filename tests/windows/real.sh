# shellcheck shell=bash
# For tests with the real nvcc.exe, on top of lib.sh. make-toolkit says what is real, and
# relay/relay.py how cl.exe and cicc.exe are played.
# shellcheck source=tests/windows/lib.sh
. "$ROOT/tests/windows/lib.sh"

start_test() {
    start_wine
    REAL=$BUILD/windows/real
    [[ -e $REAL/.complete ]] || skip "it takes make windows-tests"
    STUDIO="$REAL/programs/Microsoft Visual Studio/2022/Community"
    CL_FOLDER=$STUDIO/VC/Tools/MSVC/14.39.33519/bin/Hostx64/x64
    # As in a developer's prompt.
    export WINEPATH VSCMD_VER=17.9
    WINEPATH="$(native "$CL_FOLDER");$(native "$REAL/cuda/bin")"
    export RELAY_SCRIPT=$ROOT/tests/windows/relay/relay.py RELAY_LOG=$WORK/calls RELAY_CICC=$REAL/linux/nvvm/bin/cicc
}

nvcc() {
    "$WINE" nvcc.exe "$@"
}

# The words of each call of cl.exe so far but nvcc's first question, with a bar round each word.
cl_calls() {
    jq -r 'select(.[0] == "cl" and length > 3) | "|" + (.[1:] | join("|")) + "|"' "$RELAY_LOG"
}

# planned_cl_call COMMAND...: the first call of cl.exe in that command's dry run, without temporary names.
planned_cl_call() {
    ok "$@" --dryrun
    grep -a -m 1 '^#\$ .*cl\.exe' "$WORK/out" | sed 's/\r//; s/tmpxft_[0-9a-f_-]*//g; s/  */ /g'
}

# on_linux ARGUMENT...: nvcc-safe for Linux, with the same release of the toolkit.
on_linux() {
    NVCC_SAFE_DIR=$WORK/linux-cache NVCC_SAFE_NVCC=$REAL/linux/bin/nvcc "$BUILD/bin/nvcc-safe" "$@"
}

# machine_code OBJECT: the bytes of each of its kernels.
machine_code() {
    need_environment cuobjdump-13 cuda-version=13 cuda-cuobjdump
    local folder cubin section
    folder=$(mktemp -d "$WORK/code.XXXXXX")
    cp "$1" "$folder/code"
    [[ $1 != *.obj ]] || x86_64-w64-mingw32-objcopy -O binary -j .nv_fatbin "$1" "$folder/code"
    (cd "$folder" && "$ENVIRONMENT/bin/cuobjdump" -xelf all code >/dev/null)
    for cubin in "$folder"/*.cubin; do
        for section in $(readelf -SW "$cubin" 2>/dev/null | grep -oE ' \.text\.\S+' | sort); do
            readelf -x "$section" "$cubin" 2>/dev/null
        done
    done | grep '^  0x'
}

# with_studios ARGUMENT...: nvcc-safe with a vswhere.exe, which lists the lines of $RELAY_STUDIOS.
with_studios() {
    printf '@set "ProgramFiles(x86)=%s"\r\n@"%s" %%*\r\n' "$(native "$REAL/programs")" '%PROGRAM%' >"$WORK/studios.cmd"
    PROGRAM=$(native "$EXE") "$WINE" cmd /c "$(native "$WORK/studios.cmd")" "$@"
}

# The same with no cl.exe on PATH.
outside_a_prompt() (
    unset VSCMD_VER
    WINEPATH=$(native "$REAL/cuda/bin") with_studios "$@"
)

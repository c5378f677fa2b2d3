# shellcheck shell=bash
# MSVC's flags, as the real nvcc.exe hands them to cl.exe.
# shellcheck source=tests/windows/real.sh
. "$ROOT/tests/windows/real.sh"

# expect_host_flags FLAGS ARGUMENT...: the text that those arguments add to a call of cl.exe.
expect_host_flags() {
    local call
    call=$(planned_cl_call nvcc-safe -arch=sm_90 -c "${@:2}")
    call=${call#* -D__NVCC__ }
    expect_equal "${call%% \"-IZ:*}" "$1"
}

test_gl_goes_in_each_form() {
    expect_host_flags '-O2 -Ob2 -Fdk.dir\ -FS' k.cu '-Xcompiler=-O2 -GL -Ob2' '-Xcompiler=-Fdk.dir\,-FS' \
        -Xcompiler=/GL --compiler-options -GL
    expect_err 'dropped -GL.*msvc-gl'
    expect_host_flags '/FdC:\x\ /GL- /Gy' k.cu -forward-unknown-to-host-compiler -GL /GL -Xcompiler '/FdC:\x\ /GL,/GL- /Gy'
    NVCC_APPEND_FLAGS=-Xcompiler=/GL,/MD expect_host_flags /MD k.cu

    touch k.obj host.cpp
    [[ $(planned_cl_call nvcc-safe -arch=sm_90 -dlink k.obj -Xcompiler '"/GL","/MT"') == *'-EHsc'* ]]
    expect_equal "$(grep -ac '"/MT"' "$WORK/out") $(grep -ac '"/GL"' "$WORK/out" || true)" "1 0"
    [[ $(planned_cl_call nvcc-safe -c host.cpp -Xcompiler /GL) == *' /GL '* ]]
}

test_gl_goes_from_response_files_in_any_encoding() {
    local encoding
    for encoding in UTF-8 UTF-16LE UTF-16BE; do
        printf '\uFEFF/GL /MD\r\n/I"C:\\a b" /DLIST=1,2\r\n' | iconv -f UTF-8 -t "$encoding" >host.rsp
        cp host.rsp before
        expect_host_flags '/O2 /MD "/IC:\a b" "/DLIST=1,2"' k.cu -Xcompiler '/O2,@.\host.rsp'
        cmp host.rsp before
    done
    printf '\uFEFF-Xcompiler "/GL /Gy"\r\nk.cu' | iconv -f UTF-8 -t UTF-16LE >all.rsp
    expect_host_flags /Gy @all.rsp

    echo '/GL- /MD' >host.rsp
    expect_host_flags '@host.rsp @missing.rsp' k.cu -Xcompiler @host.rsp,@missing.rsp
}

test_gl_is_overridden_in_a_file_whose_words_cannot_be_moved() {
    printf '%s\n' '/link /DEBUG' '/GL /DTEXT=\"100%\"' >host.rsp
    expect_host_flags '@host.rsp /GL-' k.cu -Xcompiler @host.rsp
    expect_err 'overrode /GL in @host.rsp by /GL-'
}

test_gl_goes_from_the_cl_variables() {
    echo '/GL /Gy' >host.rsp
    touch host.cpp
    export CL='/MD /GL /I"C:\a b"' _CL_='-GL @host.rsp'
    ok nvcc-safe -arch=sm_90 -E k.cu
    [[ $(cl_calls | tail -n 1) == '|/MD|/IC:\a b|'*'|k.cu|/Gy|' ]] || fail "$(cl_calls)"
    expect_err 'dropped /GL from CL'
    _CL_='-GL /Gy /link /GL' ok nvcc-safe explain -- -c k.cu
    expect_out '^  _CL_=/Gy /link /GL$'

    rm "$RELAY_LOG"
    ok nvcc-safe -c host.cpp
    NVCC_SAFE_SKIP=msvc-gl ok nvcc-safe -arch=sm_90 -E k.cu
    expect_equal "$(cl_calls | grep -vc '^|/MD|/GL|.*|-GL|/GL|/Gy|$' || true)" 0
}

test_bare_flags_go_behind_xcompiler_and_paths_stay() {
    expect_host_flags '/MD /Zc:preprocessor /wd4819 "/FdC:\a b\k.pdb" -Ob2' \
        k.cu /MD /Zc:preprocessor /wd4819 '/FdC:\a b\k.pdb' -Ob2
    ok nvcc-safe explain -- -c /Data/k.cu /Zip/notes /Users/me/GL /MD/k.obj /tmp -I /GL -o /MT
    expect_out 'No change'
    ok nvcc-safe explain -- -forward-unknown-opts -forward-slash-prefix-opts -c k.cu /bigobj
    expect_out 'No change'
}

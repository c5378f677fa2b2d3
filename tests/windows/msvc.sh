# shellcheck shell=bash
# MSVC's flags and versions.
# shellcheck source=tests/windows/lib.sh
. "$ROOT/tests/windows/lib.sh"

test_gl_goes_in_each_form_that_cmake_sends() {
    ok nvcc-safe -c k.cu -Xcompiler ',"/DWIN32","/GL","/MD","/Zc:preprocessor"'
    expect_arguments -c k.cu -Xcompiler '"/DWIN32","/MD","/Zc:preprocessor"'
    expect_err 'dropped /GL.*msvc-gl'
    ok nvcc-safe -c k.cu '-Xcompiler=-O2 -GL -Ob2' '-Xcompiler=-Fdk.dir\,-FS' -Xcompiler=/GL --compiler-options -GL
    expect_arguments -c k.cu -Xcompiler '-O2 -Ob2' '-Xcompiler=-Fdk.dir\,-FS'
    ok nvcc-safe -forward-unknown-to-host-compiler -c k.cu -GL /GL -Xcompiler '/FdC:\x\ /GL,/GL- /Gy'
    expect_arguments -forward-unknown-to-host-compiler -c k.cu -Xcompiler '/FdC:\x\ /GL- /Gy'
    ok nvcc-safe -dlink k.obj -Xcompiler '"/GL","/MT"'
    expect_arguments -dlink k.obj -Xcompiler '"/MT"'
    printf '%s\r\n' '-I"C:\a b" -IC:\c -Xcompiler="/EHsc /GL"' >flags.rsp
    NVCC_APPEND_FLAGS=-Xcompiler=/GL ok nvcc-safe -c k.cu --options-file '.\flags.rsp'
    expect_arguments -c k.cu '-IC:\a b' '-IC:\c' -Xcompiler /EHsc

    ok nvcc-safe -c host.cpp -Xcompiler /GL
    expect_arguments -c host.cpp -Xcompiler /GL
}

test_gl_goes_from_response_files_in_any_encoding() {
    local encoding
    for encoding in UTF-8 UTF-16LE UTF-16BE; do
        printf '\uFEFF/GL /MD\r\n/I"C:\\a b" /DLIST=1,2\r\n' | iconv -f UTF-8 -t "$encoding" >host.rsp
        cp host.rsp before
        ok nvcc-safe -c k.cu -Xcompiler '/O2,@.\host.rsp'
        expect_arguments -c k.cu -Xcompiler '/O2,/MD,"/IC:\a b","/DLIST=1,2"'
        cmp host.rsp before
        printf '\uFEFF-c "dir é\\😀.cu"\r\n/GL' | iconv -f UTF-8 -t "$encoding" >all.rsp
        ok nvcc-safe @all.rsp
        expect_arguments -c 'dir é\😀.cu'
    done

    echo '/GL- /MD' >host.rsp
    ok nvcc-safe -c k.cu -Xcompiler @host.rsp,@missing.rsp
    expect_arguments -c k.cu -Xcompiler @host.rsp,@missing.rsp
}

test_gl_is_overridden_in_a_file_whose_words_cannot_be_moved() {
    printf '%s\n' '/link /DEBUG' '/GL /DTEXT=\"100%\"' >host.rsp
    ok nvcc-safe -c k.cu -Xcompiler @host.rsp
    expect_arguments -c k.cu -Xcompiler @host.rsp,/GL-
    expect_err 'overrode /GL in @host.rsp by /GL-'
}

test_gl_goes_from_the_cl_variables() {
    echo '/GL /Gy' >host.rsp
    export CL='/MD /GL /I"C:\a b"' _CL_='-GL @host.rsp /link /GL'
    ok nvcc-safe -c k.cu
    expect_arguments -c k.cu
    expect_equal "$(cat env.1)" $'/MD "/IC:\\a b"\n/Gy /link /GL'
    expect_err 'dropped /GL from CL'
    ok nvcc-safe explain -- -c k.cu
    expect_out '^  _CL_=/Gy /link /GL$'
    expect_no_out 'No change'

    ok nvcc-safe -c host.cpp
    NVCC_SAFE_SKIP=msvc-gl ok nvcc-safe -c k.cu
    expect_equal "$(cat env.2 env.3)" "$CL"$'\n'"$_CL_"$'\n'"$CL"$'\n'"$_CL_"
}

test_bare_flags_go_behind_xcompiler_and_paths_stay() {
    ok nvcc-safe -c k.cu /MD /Zc:preprocessor /wd4819 '/FdC:\a b\k.pdb' -EHsc -Ob2 -O2 -MD
    expect_arguments -c k.cu -Xcompiler /MD -Xcompiler /Zc:preprocessor -Xcompiler /wd4819 \
        -Xcompiler '"/FdC:\a b\k.pdb"' -Xcompiler -EHsc -Xcompiler -Ob2 -O2 -MD

    local words=(-c /Data/k.cu /Zip/notes /Users/me/GL /MD/k.obj /tmp -I /GL -o /MT)
    ok nvcc-safe "${words[@]}"
    expect_arguments "${words[@]}"
    words=(-forward-unknown-opts -forward-slash-prefix-opts -c k.cu /bigobj)
    ok nvcc-safe "${words[@]}"
    expect_arguments "${words[@]}"
}

test_an_msvc_that_is_too_new_gets_a_pair_that_works() {
    orders all fail 'host_config.h(153): fatal error C1189: #error:  -- unsupported Microsoft Visual Studio version!'
    local pair
    for pair in 11.2=14.29 12.1=14.39 13.0=14.44; do
        STAND_IN_RELEASE=${pair%=*} NVCC_SAFE_DIR=cache-$pair run nvcc-safe -c k.cu
        expect_status 2
        expect_err C1189
        expect_err "^nvcc-safe: fix: use MSVC ${pair#*=} "
    done
    orders all fail 'yvals_core.h(902): error: static assertion failed with "error STL1002: Unexpected compiler version, expected CUDA 12.4 or newer."'
    refused nvcc-safe -c k.cu
    expect_err '14.39 with CUDA 11.6 to 12.3'
    expect_equal "$(compiles)" 4
}

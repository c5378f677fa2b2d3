# shellcheck shell=bash
# The commands that build systems write, as the real nvcc.exe reads them after us.
# shellcheck source=tests/windows/real.sh
. "$ROOT/tests/windows/real.sh"

# only_gl_goes ARGUMENT...: cl.exe gets what it would get from nvcc alone, less /GL.
only_gl_goes() {
    local bare
    bare=$(planned_cl_call nvcc "$@")
    [[ $bare =~ \ \"?[-/]GL\"?\  ]] || fail "nvcc alone gives no /GL: $bare"
    expect_equal "$(planned_cl_call nvcc-safe "$@")" "${bare/"${BASH_REMATCH[0]}"/ }"
}

test_gl_goes_after_a_folders_last_backslash() {
    only_gl_goes -arch=sm_90 -c k.cu '-Xcompiler=-Fdobjects\,/GL,/FS'
    local words=(-arch=sm_90 -c k.cu '-Xcompiler="/DNAMES=a,/GL",/GL-')
    expect_equal "$(planned_cl_call nvcc-safe "${words[@]}")" "$(planned_cl_call nvcc "${words[@]}")"
}

test_the_command_of_msbuild() {
    mkdir -p x64/Release
    only_gl_goes '-gencode=arch=compute_90,code="sm_90,compute_90"' --use-local-env -ccbin "$(native "$CL_FOLDER")" -x cu \
        "-I$(native "$PWD/a folder")" --keep-dir 'x64\Release' -maxrregcount=0 --machine 64 --compile -cudart static \
        -DWIN32 -DNDEBUG '-DCMAKE_INTDIR=\"Release\"' -Xcompiler '/EHsc /W3 /nologo /O2 /Fdx64\Release\vc143.pdb /FS /GL /MD ' \
        -o 'x64\Release\k.cu.obj' "$(native "$PWD/k.cu")"
}

test_the_command_of_cmakes_cuda_language_with_its_options_file() {
    printf '%s\r\n' '-I"C:\a b" -IC:\c -DTITLE="\"a b\"" -DFOLDER="\"C:/x\"" -Xcompiler="/EHsc -GL -Ob2"' >flags.rsp
    only_gl_goes -forward-unknown-to-host-compiler --options-file '.\flags.rsp' -std=c++17 \
        '--generate-code=arch=compute_90,code=[compute_90,sm_90]' -Xcompiler=-MD -MD -MT k.obj -MF k.obj.d -x cu -c k.cu \
        -o k.obj '-Xcompiler=-Fdk.dir\,-FS'
    grep -aqF 'TITLE=\"a b\"' "$WORK/out" "$WORK/err"
}

# PCL adds /GL to CMAKE_CXX_FLAGS_RELEASE, and FindCUDA hands each of those flags to nvcc in quotes.
test_the_release_build_of_pcl_through_findcuda() {
    local flags=',"/DWIN32","/D_WINDOWS","/W3","/GR","/EHsc","/bigobj","/fp:precise","/MP","/MD","/O2","/Ob2","/DNDEBUG","/GL"'
    local words=(k.cu -ccbin "$(native "$CL_FOLDER")" -m64 -DPCLAPI_EXPORTS -Xcompiler "$flags"
        -gencode 'arch=compute_35,code=sm_35' -gencode 'arch=compute_86,code=sm_86' -DNVCC)
    ok nvcc-safe -M -D__CUDACC__ "${words[@]}" -o k.depend
    grep -q 'cuda_runtime.h' k.depend
    rm "$RELAY_LOG"
    ok nvcc-safe -c "${words[@]}" -o k.obj
    expect_rule msvc-gl
    expect_equal "$(cl_calls | grep -c '|/GL|') $(cl_calls | grep -vc '|/Ob2|/DNDEBUG|')" "0 0"
    [[ $(codes_in k.obj) == *sm_86* ]]
}

test_random_commands_are_read_as_nvcc_reads_them() {
    ROUNDS=${ROUNDS:-5} ok "$WINE" "$BUILD/windows/reading.exe"
    expect_out '^ok 3 '
}

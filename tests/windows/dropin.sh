# shellcheck shell=bash
# nvcc-safe.exe in nvcc's place.
# shellcheck source=tests/windows/lib.sh
. "$ROOT/tests/windows/lib.sh"

test_a_good_command_passes_with_its_streams_and_status() {
    local words=(-c 'C:\src dir\ké漢.cu' '-DTEXT="a b"' "-IC:\\a b\\" '' -Xcompiler '/EHsc /MD /GL-' -o k.obj)
    orders 1 warn 'k.cu(1): warning: a bare line feed follows' $'\n\xff'
    ok nvcc-safe "${words[@]}"
    expect_arguments "${words[@]}"
    tail -n +2 do.1 | cmp - "$WORK/out"
    expect_no_err

    orders 2 fail 'k.cu(1): error: expected a ";"'
    run nvcc-safe -c k.cu
    expect_status 2
    tail -n +2 do.2 | cmp - "$WORK/out"
    expect_equal "$(compiles) $(last_call .outcome)" "2 failed"
    cmp <(nvcc-safe --version) <("$WINE" "$TOOLKIT/bin/nvcc.exe" --version)

    NVCC_SAFE_DISABLE=1 run nvcc-safe -c k.cu /GL
    expect_arguments -c k.cu /GL
}

test_large_input_and_output_pass_byte_for_byte_after_a_retry() {
    head -c 3000000 /dev/urandom >source
    orders 1 fault
    orders 2 copy
    ok nvcc-safe -x cu -c - <source
    cmp source "$WORK/out"
    expect_equal "$(ls "$WORK/tmp")" ""
}

test_the_compiler_is_found_or_named() {
    WINEPATH='' refused nvcc-safe -c k.cu
    expect_err 'cannot find the real nvcc'
    WINEPATH='' CUDA_PATH=$(native "$TOOLKIT") ok nvcc-safe -c k.cu
    WINEPATH='' ok nvcc-safe "$(native "$TOOLKIT/bin/NVCC.EXE")" -c k.cu /GL
    expect_arguments -c k.cu
    NVCC_SAFE_NVCC='C:\gone\nvcc.exe' refused nvcc-safe -c k.cu
    expect_err 'cannot start nvcc: .*gone.*no such program'
}

test_the_zip_works_from_any_folder_and_as_a_copy_named_nvcc() {
    unzip -q "$BUILD/windows/nvcc-safe.zip" -d 'Prögram Files'
    local folder="$PWD/Prögram Files/nvcc-safe" library
    # Each library that it asks for is in the zip, or is part of Windows 10.
    for library in $(objdump -p "$folder"/*.{exe,dll} | sed -n 's/.*DLL Name: //p' | tr '[:upper:]' '[:lower:]'); do
        [[ -f $folder/$library || $library =~ ^(kernel32|advapi32|ntdll|msvcrt|api-ms-win-crt-.*)\.dll$ ]] ||
            fail "the zip lacks $library"
    done
    cp "$folder/nvcc-safe.exe" "$folder/nvcc.exe"
    WINEPATH="$(native "$folder");$WINEPATH"
    local program
    for program in nvcc nvcc-safe; do
        ok "$WINE" "$folder/$program.exe" -c k.cu -Xcompiler /GL
        expect_arguments -c k.cu
    done
    expect_equal "$(nvcc-safe log --json | wc -l)" 2
}

test_dead_targets_are_replaced_and_the_gpu_is_found_through_nvml() {
    ok nvcc-safe -c k.cu '-gencode=arch=compute_35,code="sm_35,compute_35"'
    [[ $(last_arguments) == *sm_75* && $(last_arguments) != *_35* ]] || fail "$(last_arguments)"

    mkdir -p 'programs/NVIDIA Corporation/NVSMI'
    cp "$BUILD/windows/tests/stand-in-nvml.dll" 'programs/NVIDIA Corporation/NVSMI/nvml.dll'
    printf '@set ProgramW6432=%s\r\n@"%s" -c k.cu -gencode arch=compute_75,code=sm_75\r\n' \
        "$(native "$PWD/programs")" "$(native "$EXE")" >build.cmd
    NVCC_SAFE_TARGETS=local ok "$WINE" cmd /c build.cmd
    [[ $(last_arguments) == *sm_89* ]] || fail "$(last_arguments)"
}

test_settings_and_the_log_are_in_the_usual_folders() {
    mkdir -p roaming/nvcc-safe local project/below
    echo 'retries = 7' >roaming/nvcc-safe/nvcc-safe.conf
    echo 'skip = msvc-gl' >project/.nvcc-safe.conf
    chmod go-w project/.nvcc-safe.conf
    printf '@set APPDATA=%s\r\n@set LOCALAPPDATA=%s\r\n@cd project\\below\r\n@"%s" %%*\r\n' \
        "$(native "$PWD/roaming")" "$(native "$PWD/local")" "$(native "$EXE")" >safe.cmd
    unset NVCC_SAFE_DIR
    ok "$WINE" cmd /c safe.cmd -c k.cu
    [[ -f local/nvcc-safe/log.db ]]
    ok "$WINE" cmd /c safe.cmd config
    expect_out 'retries.* 7 .*roaming'
    expect_out 'skip.* msvc-gl .*project'

    chmod o+w project/.nvcc-safe.conf
    ok "$WINE" cmd /c safe.cmd -c k.cu
    expect_err 'is ignored, since another user'
}

test_a_command_past_the_length_limit_goes_through_an_options_file() {
    printf '"-IC:\\some folder\\number %d"\r\n' {1..2000} >long.rsp
    printf '%s\r\n' '-DTEXT=\"a\"' '-Xcompiler /GL,/MD' >>long.rsp
    ok nvcc-safe -c k.cu @long.rsp
    [[ $(last_arguments) == -optf\|*'|-DTEXT="a"|-optf|'* ]] || fail "$(last_arguments)"
    expect_equal "$(grep -c '^"-IC:\\some folder\\number [0-9]*"' options.1)" 2000
    grep -q '^/MD$' options.1
    expect_equal "$(ls "$WORK/tmp")" ""
}

test_header_repairs_follow_nvccs_and_msvcs_errors() {
    orders 1 fail $'k.cu(1): fatal error C1083: Datei (Include) kann nicht ge\x94ffnet werden: "helper_cuda.h": No such file or directory'
    orders 2 fail 'C:\src\k.cu(3): error: identifier "cudaThreadSynchronize" is undefined'
    ok nvcc-safe -c k.cu
    expect_no_out 'error'
    expect_rule sdk-headers
    expect_rule thread-api
    local header
    header=$(tr '\0' '\n' <args.3 | grep 'thread_api.h$')
    [[ -f ${header#Z:} ]]

    orders 4 fail 'k.cu(3): error: identifier "usleep" is undefined'
    refused nvcc-safe -c k.cu
    expect_equal "$(compiles)" 4
}

test_the_subcommands_work_or_say_why_not() {
    ok nvcc-safe -c k.cu -Xcompiler /GL -o k.obj
    ok nvcc-safe explain -- -c k.cu -Xcompiler '/GL /O2 /MD'
    expect_out 'dropped /GL.*msvc-gl'
    expect_out 'nvcc.exe -c k.cu -Xcompiler "/O2 /MD"'
    ok nvcc-safe log
    expect_out 'k\.cu'
    nvcc-safe export >exported
    ok nvcc-safe clean
    ok nvcc-safe import exported
    expect_rule msvc-gl
    refused nvcc-safe toolkit
    expect_err 'none on Windows'
    refused nvcc-safe reduce last
    expect_err 'does not work on Windows'
}

test_run_points_build_systems_at_us() {
    printf '@"%%CUDACXX%%" -c k.cu /GL\r\n@exit /b 5\r\n' >build.cmd
    run nvcc-safe run -- './build.cmd'
    expect_status 5
    expect_arguments -c k.cu
    expect_err 'summary: 1 compiler call, 1 repaired'
}

test_report_inspect_and_doctor_work() {
    orders 1 fault
    ok nvcc-safe -c k.cu -Xcompiler /GL -o k.obj
    ok nvcc-safe report
    expect_out msvc-gl
    ok nvcc-safe report --html 'bericht ü.html' --trace trace.json
    grep -q 'k\.cu' 'bericht ü.html'
    jq -e .traceEvents trace.json >/dev/null

    ok nvcc-safe doctor --json
    expect_equal "$(jq -r '.checks[] | select(.topic == "compile") | .status' "$WORK/out")" ok
    expect_equal "$(ls "$WORK/tmp")" ""
    mkdir project
    printf '%s\r\n' 'CMAKE_GENERATOR:INTERNAL=Visual Studio 17 2022' \
        "CMAKE_CUDA_COMPILER:FILEPATH=Z:$EXE" >project/CMakeCache.txt
    refused nvcc-safe doctor --json project
    expect_out 'ignores CMAKE_CUDA_COMPILER.*-DCMAKE_VS_GLOBALS=CudaToolkitNvccPath='
    printf '%s\r\n' "CMAKE_VS_GLOBALS:UNINITIALIZED=A=b;CudaToolkitNvccPath=Z:$EXE" >>project/CMakeCache.txt
    ok nvcc-safe doctor --json project
    expect_out 'it goes through nvcc-safe'
}

test_inspect_reads_real_device_code_in_a_coff_object() {
    need nvcc
    nvcc -fatbin -arch=sm_80 k.cu -o k.fatbin
    printf '%s\n' '.section .nv_fatb,"dr"' '.incbin "k.fatbin"' | x86_64-w64-mingw32-as -o 'kö.obj'
    ok nvcc-safe inspect '.\kö.obj'
    expect_out sm_80
}

test_threads_never_take_more_than_a_job_server_gave() {
    MAKEFLAGS='-j8 --jobserver-auth=gmake_semaphore_1' NVCC_SAFE_THREADS=auto \
        ok nvcc-safe -c k.cu -gencode arch=compute_80,code=sm_80 -gencode arch=compute_90,code=sm_90
    expect_equal "$(last_rules)" ""
}

test_old_code_is_warned_where_stages_cannot_be_supervised() {
    ok nvcc-safe -c k.cu -arch=sm_35
    expect_err 'warning: .*no-lock-step'
}

test_parallel_calls_are_all_logged() {
    local job pids=()
    ok nvcc-safe --version
    for job in {1..12}; do
        mkdir "$job"
        (cd "$job" && nvcc-safe -c "$job.cu") &
        pids+=($!)
    done
    for job in "${pids[@]}"; do
        wait "$job"
    done
    expect_equal "$(nvcc-safe log --json | grep -c '\.cu"')" 12
}

test_an_msvc_that_is_too_new_gets_a_pair_that_works() {
    orders all fail 'host_config.h(153): fatal error C1189: #error:  -- unsupported Microsoft Visual Studio version!'
    local pair
    for pair in 11.2=14.29 12.1=14.39 13.0=14.44; do
        STAND_IN_RELEASE=${pair%=*} NVCC_SAFE_DIR=cache-$pair run nvcc-safe -c k.cu
        expect_status 2
        expect_out C1189
        expect_err "^nvcc-safe: fix: use MSVC ${pair#*=} "
    done
    orders all fail 'yvals_core.h(902): error: static assertion failed with "error STL1002: Unexpected compiler version, expected CUDA 12.4 or newer."'
    refused nvcc-safe -c k.cu
    expect_err '14.39 with CUDA 11.6 to 12.3'
    expect_equal "$(compiles)" 4
}

# shellcheck shell=bash
# `inspect`, on the real nvcc's output. tests/gpu/diagnose.sh holds the verdicts against launches.

# build OUTPUT NVCC_ARGS...: one unit, named after its output, with the bare nvcc.
build() {
    local output=$1 stem=${1%.*}
    shift
    write_kernel "$stem.cu" "kernel_$stem"
    "$NVCC" "$@" "$stem.cu" -o "$output"
}

# verdicts TARGETS FILE [OPTION...]: such as "native jit 209", in ascending order of GPU.
verdicts() {
    { nvcc-safe inspect --json --targets "$@" || :; } |
        jq -r '[.gpus[] | .error.number // .verdict] | join(" ")'
}

failing_units() {
    { nvcc-safe inspect --json --targets "$@" || :; } | jq -r '.gpus[0].failing_units | join(" ")'
}

test_native_jit_and_failure_with_their_exit_statuses() {
    build a.fatbin -fatbin -gencode arch=compute_80,code=sm_80
    build b.fatbin -fatbin -arch=sm_80 -Xfatbin -compress-all
    expect_equal "$(verdicts 75,80,86,87,90 a.fatbin)" "209 native native 209 209"
    expect_equal "$(verdicts 75,80,86,87,90 b.fatbin)" "209 native native jit jit"

    NVCC_SAFE_NVCC=/nowhere PATH=$BUILD/bin NVCC_SAFE_TARGETS=86 ok nvcc-safe inspect a.fatbin b.fatbin
    expect_out 'sm_86: runs natively'
    run nvcc-safe inspect --targets 9.0 a.fatbin b.fatbin
    expect_status 1
    expect_out 'sm_90: fails with error 209, "no kernel image is available'
    expect_out 'NVCC_SAFE_TARGETS=90, or with -gencode arch=compute_90,code=sm_90'
    expect_out 'sm_90: runs after a JIT compile'
    run nvcc-safe inspect --targets 90 a.fatbin missing.so
    expect_status 2
    expect_err 'missing.so: No such file'
    expect_out 'a.fatbin'
    ok nvcc-safe inspect a.fatbin
    expect_out 'Native on: +sm_80 sm_86 sm_89$'
    expect_equal "$(verdicts all-major b.fatbin)" "209 native jit jit jit"
    refused nvcc-safe inspect --targets fast a.fatbin
    expect_err '--targets'
}

test_code_for_one_chip_runs_on_no_other() {
    need_cuda 12.0
    build a.fatbin -fatbin -gencode 'arch=compute_90a,code=[sm_90a,compute_90a]'
    build b.cubin -cubin -arch=sm_90a
    build c.cubin -cubin -arch=sm_80
    expect_equal "$(verdicts 90,100 a.fatbin)" "native 209"
    expect_equal "$(nvcc-safe inspect --json b.cubin c.cubin | jq -r '.codes[]' | xargs)" "sm_90a sm_80"
}

test_the_drivers_version_counts() {
    need_cuda 12.0
    build a.fatbin -fatbin -arch=sm_80
    local major=${CUDA_VERSION%.*}
    expect_equal "$(verdicts 80,90 a.fatbin --driver "$CUDA_VERSION")" "native jit"
    expect_equal "$(verdicts 80,90 a.fatbin --driver 470.82.01)" "35 35"
    if [[ $CUDA_VERSION != "$major.0" ]]; then
        expect_equal "$(verdicts 80,90 a.fatbin --driver "$major.0")" "native 222"
    fi
    run nvcc-safe inspect --targets 80 --driver 11.4 a.fatbin
    expect_out "install driver [0-9]+ or later \(CUDA $major.0\)"
    refused nvcc-safe inspect --driver new a.fatbin
    expect_err '--driver takes'
}

test_the_driver_must_know_the_gpu() {
    printf '.version 6.0\n.target sm_35\n' >old.ptx
    expect_equal "$(verdicts 35,86,90,120,999 old.ptx --driver 470.82)" "jit jit 100 100 100"
    expect_equal "$(verdicts 35,60,90,120 old.ptx --driver 570.86)" "100 jit jit jit"
    run nvcc-safe inspect --targets 120 --driver 550.54 old.ptx
    expect_status 1
    expect_out 'install driver 570 or later'
    run nvcc-safe inspect --targets 60 --driver 590.44 old.ptx
    expect_out 'no longer supports this GPU'
}

test_blackwell_code_without_ptx_needs_its_own_toolkits_driver() {
    need_cuda 13.0
    build a.o -c -gencode arch=compute_120,code=sm_120
    build b.cubin -cubin -arch=sm_120
    expect_equal "$(verdicts 120 a.o --driver 570.86) $(verdicts 120 b.cubin --driver 570.86)" "35 35"
    expect_equal "$(verdicts 120 a.o --driver 580.65)" native
}

test_the_unit_that_lacks_the_target_is_named() {
    build good.o -c -arch=sm_90
    build stale_with_a_long_name.o -c -gencode arch=compute_80,code=sm_80
    ar rc lib.a good.o stale_with_a_long_name.o
    ar rcT thin.a good.o stale_with_a_long_name.o
    echo 'int main(void) { return 0; }' >main.c
    cc -c main.c
    # The link adds a unit of its own for the default target, which holds nothing and must not count.
    "$NVCC" main.o good.o -o fine
    "$NVCC" -Xfatbin -compress-all main.o good.o stale_with_a_long_name.o -o program
    strip program -o stripped
    expect_equal "$(verdicts 90 fine)" native
    expect_equal "$(failing_units 90 lib.a)" stale_with_a_long_name.o
    expect_equal "$(failing_units 90 thin.a)" stale_with_a_long_name.o
    expect_equal "$(failing_units 90 program)" stale_with_a_long_name
    expect_equal "$(failing_units 90 stripped)" "unit 3"
}

test_a_device_link_that_left_a_unit_out() {
    build new.o -dc -arch=sm_90
    build old.o -dc -gencode arch=compute_80,code=sm_80
    echo 'int main(void) { return 0; }' >main.c
    cc -c main.c
    "$NVCC" -arch=sm_90 main.o new.o old.o -o program 2>/dev/null
    "$NVCC" -arch=sm_90 main.o new.o -o whole
    strip whole
    "$NVCC" -arch=sm_90 -dlink new.o -o link.o
    ar rc resolved.a new.o link.o
    expect_equal "$(verdicts 90 program)" 500
    expect_equal "$(failing_units 90 program)" old
    expect_equal "$(verdicts 80,90,100 whole)" "500 native jit"
    expect_equal "$(verdicts 90,100 resolved.a)" "native jit"
    expect_equal "$(verdicts 80,90 old.o)" "native 500"
}

test_a_folder_is_searched_and_names_stay_text() {
    build a.fatbin -fatbin -gencode arch=compute_80,code=sm_80
    mkdir -p env/lib/deep
    cp a.fatbin $'env/lib/deep/\e[31m\xff"\nname.so.1'
    ln -s "$PWD"/env/lib/deep/* env/lib/alias.so
    ln -s .. env/lib/loop
    ln -s nowhere env/dangling
    mkfifo env/pipe
    cp "$(command -v cat)" a.cu env/
    run nvcc-safe inspect --targets 90 env
    expect_status 1
    expect_out '^Of 3 files, 1 with device code; 1 will not run'
    expect_out '\\x1b\[31m\\xff"\\nname'
    expect_no_out $'\e'
    ok nvcc-safe inspect --json --targets 80 env
    iconv -f UTF-8 -t UTF-8 "$WORK/out" >/dev/null
    expect_equal "$(jq -r .file "$WORK/out")" $'env/lib/deep/\e[31m\xef\xbf\xbd"\nname.so.1'
    ok nvcc-safe inspect --targets 90 env/cat
    expect_out 'no device code'
    run nvcc-safe inspect a.cu
    expect_status 2
    expect_err 'a.cu: it is not a 64-bit program'
}

test_colour_only_on_a_terminal_and_never_with_no_color() {
    need script
    build a.cubin -cubin -arch=sm_80
    export TERM=xterm
    NO_COLOR='' ok script -qec 'nvcc-safe inspect --targets 80 a.cubin' /dev/null
    expect_out $'\e\\[32mruns natively'
    NO_COLOR=1 ok script -qec 'nvcc-safe inspect --targets 80 a.cubin' /dev/null
    expect_out 'runs natively'
    expect_no_out $'\e'
}

# expect_refused_when_cut FILE...
expect_refused_when_cut() {
    local file size kept
    for file; do
        size=$(stat -c %s "$file")
        for kept in $((size / 4)) $((size / 2)) $((size * 3 / 4)); do
            head -c "$kept" "$file" >cut.bin
            run nvcc-safe inspect --targets 80 cut.bin
            expect_status 2
            expect_err 'cut.bin: .*cut short'
        done
    done
}

test_a_cut_or_damaged_file_is_an_error() {
    build a.o -c -arch=sm_80
    build b.fatbin -fatbin -arch=sm_80
    build c.cubin -cubin -arch=sm_80
    ar rc lib.a a.o
    expect_refused_when_cut a.o b.fatbin c.cubin lib.a
    { cat b.fatbin && echo 'something else entirely'; } >trailing.fatbin
    run nvcc-safe inspect --json trailing.fatbin
    expect_status 2
    expect_equal "$(jq -r .error "$WORK/out")" "a fat binary has a bad header"
}

test_windows_objects_archives_and_programs() {
    local tools=x86_64-w64-mingw32
    need $tools-as $tools-ld $tools-ar
    build a.fatbin -fatbin -gencode arch=compute_80,code=sm_80
    build b.fatbin -fatbin -rdc=true -arch=sm_90
    wrap() { printf '.text\n.globl %s\n%s: ret\n.section %s,"dr"\n.balign 8\n.incbin "%s"\n' "$1" "$1" "$2" "$3"; }
    wrap start .nv_fatbin a.fatbin | $tools-as -o plain.obj
    wrap start .nv_fatb a.fatbin | $tools-as -mbig-obj -o big.obj
    wrap other __nv_relfatbin b.fatbin | $tools-as -o relocatable_with_a_long_name.obj
    $tools-ar rc both.lib plain.obj relocatable_with_a_long_name.obj
    $tools-ld -s -e start plain.obj -o program.exe
    $tools-ld -s -shared -e start big.obj -o library.dll
    local file
    for file in plain.obj big.obj program.exe library.dll; do
        expect_equal "$file $(verdicts 80,90 $file)" "$file native 209"
    done
    expect_equal "$(failing_units 90 both.lib)" plain.obj
    expect_equal "$(failing_units 80 both.lib)" relocatable_with_a_long_name.obj
    expect_refused_when_cut plain.obj big.obj program.exe both.lib
}

# LARGEST_LIBRARY=1024M takes in all of the toolkit's libraries, which costs cuobjdump a minute.
test_findings_agree_with_cuobjdump() {
    need_cuda 12.0
    # It reads only the compressed code of its own major version, and 12.0 has no package.
    need_environment "cuobjdump-${CUDA_VERSION%.*}" "cuda-version=${CUDA_VERSION%.*}" cuda-cuobjdump
    local cuobjdump=$ENVIRONMENT/bin/cuobjdump file
    build a.o -c -Xfatbin -compress-all -gencode arch=compute_75,code=sm_75 -arch=sm_90a
    build b.o -dc -arch=sm_80
    for file in a.o b.o $(find -L "$(toolkit_root)" -maxdepth 2 -name 'libcu*' -size "-${LARGEST_LIBRARY:-45M}" \( -name '*.a' -o -name '*.so.*' \)); do
        # It does not see the code that these keep among their data.
        [[ $file != */libcupti* ]] || continue
        # cuobjdump calls PTX sm_N, and leaves the f off a family's code.
        expect_equal "$file $(nvcc-safe inspect --json "$file" | jq -r '.units[].codes[]' |
            sed -E '/^lto/d; s/f$//; s/^(sm.*)/\1.cubin/; s/^compute(.*)/sm\1.ptx/' | sort | uniq -c | xargs)" \
            "$file $({ "$cuobjdump" -all -lelf -lptx "$file" 2>/dev/null || :; } |
                sed -nE 's/.*\.(sm_[0-9]+a?)f?(\.(cubin|ptx))$/\1\2/p' | sort | uniq -c | xargs)"
    done
}

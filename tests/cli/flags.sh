# shellcheck shell=bash
# Flags that harm a CUDA unit, and flags that nvcc refuses or mangles. tests/unit/plan_test.c has
# the many spellings; these show that the real compilers agree.

# Fails with bare nvcc, and succeeds with us.
expect_mended() {
    refused "$NVCC" "$@"
    ok nvcc-safe "$@"
}

# require FILE CONDITION: a source that compiles only if the condition holds.
require() {
    printf '#if !(%s)\n#error a flag was lost\n#endif\n__global__ void k() {}\n' "$2" >"$1"
}

test_bare_host_flags_reach_the_host_compiler() {
    require k.cu 'defined(_REENTRANT) && defined(__PIC__) && !defined(__PIE__) && defined(__OPTIMIZE_SIZE__) && defined(_OPENMP) && COMMA == 1'
    expect_mended -pthread -fPIC -Wall -Os -Xpreprocessor -fopenmp -Wp,-DCOMMA=1,-DOTHER -march=native -g3 -c k.cu
}

test_werror_goes_to_the_host_compiler_and_nvccs_own_stays() {
    echo 'int f(int x) { { int x = 1; return x; } }' >shadow.cu
    refused nvcc-safe -forward-unknown-to-host-compiler -Werror -Wshadow -c shadow.cu
    expect_err 'Werror=shadow'
    write_kernel k.cu
    expect_mended -arch=sm_80 -Werror all-warnings -Werror=return-type -c k.cu -Werror
    expect_equal "$(last_call '.final_argv[2:4] | join(" ")')" "-Werror all-warnings"
}

test_a_flag_with_commas_stays_whole() {
    require k.cu '_FORTIFY_SOURCE == 2 && defined(__PIC__)'
    expect_mended -Xcompiler '-O2 -Wp,-D_FORTIFY_SOURCE=2,-fPIC' -c k.cu
}

test_a_list_that_protects_its_own_commas_is_left_alone() {
    echo 'int main() {}' >main.cpp
    : >empty.rsp
    ok nvcc-safe -Xcompiler '-Wa\,--noexecstack,--std=c++17' -Xcompiler -fsanitize=undefined,@empty.rsp -c main.cpp
    expect_equal "$(last_call .final_argv)" null
}

test_gccs_other_spellings() {
    mkdir -p quoted sys/inc
    echo '#define ONE 1' >quoted/one.h
    echo '#define TWO 2' >sys/inc/two.h
    printf '#include "one.h"\n#include <two.h>\nint three = ONE + TWO;\n' >a.cpp
    expect_mended -iquote./quoted -isystemsys/inc -ftemplate-depth-128 -grecord-gcc-switches \
        -no-canonical-prefixes -shared-libgcc -MD -MFdeps.d -MQ named.o -oout.o -c a.cpp
    grep -q '^named.o *:' deps.d
    [[ -s out.o ]]
    refused nvcc-safe -openmp -c a.cpp
    expect_err "Unknown option '-openmp'"
}

test_a_flag_that_changes_types_is_not_given_to_the_host_alone() {
    write_kernel k.cu
    local flag
    for flag in -fshort-enums -fpack-struct=1 -funsigned-char -mms-bitfields; do
        refused nvcc-safe "$flag" -c k.cu
        expect_err "Unknown option '$flag'"
        expect_err '\[host-only-types\]'
    done
    echo 'enum E { A }; static_assert(sizeof(E) == 1, "");' >plain.cpp
    expect_mended -fshort-enums -c plain.cpp
}

test_a_library_behind_no_as_needed_stays_in_the_program() {
    echo 'int main() {}' >main.cpp
    echo 'int f() { return 1; }' >f.cpp
    g++ -c main.cpp
    g++ -shared -fPIC f.cpp -o libf.so
    expect_mended main.o -L. -Wl,--no-as-needed -lf -Wl,--as-needed -o kept
    [[ $(readelf -d kept) == *libf.so* ]]
    expect_mended main.o -L. -Wl,--as-needed -lf -Wl,--push-state,--no-as-needed,-lm,--pop-state -o lean
    [[ $(readelf -d lean) != *libf.so* ]]
}

test_linker_flags_and_response_files() {
    echo 'int main() {}' >main.cpp
    echo 'int f() { return 1; }' >f.cpp
    g++ -c main.cpp -o "my main.o"
    g++ -shared -fPIC f.cpp -o libf.so.1
    echo "'my main.o' libf.so.1" >objects.rsp
    # shellcheck disable=SC2016 # for the dynamic linker
    expect_mended @objects.rsp '-Wl,-rpath,$ORIGIN/lib' -rdynamic -o app
    ok readelf -d app
    # shellcheck disable=SC2016
    expect_out '\[\$ORIGIN/lib]'
}

test_a_linker_flag_whose_place_matters_is_refused_with_advice() {
    echo 'int main() {}' >main.cpp
    refused nvcc-safe main.cpp -Wl,--whole-archive -lm -Wl,--no-whole-archive
    expect_err "Unknown option '-Wl,--whole-archive'"
    expect_err 'nvcc-safe: error: .*\[ordered-linker-flag\]'
    refused nvcc-safe main.cpp -Wl,-z,now,--whole-archive -lm -Wl,--no-whole-archive
    expect_err '\[ordered-linker-flag\]'
    refused nvcc-safe main.cpp -Xlinker -Wl,--whole-archive -lm -Xlinker -Wl,--no-whole-archive
    expect_err '\[ordered-linker-flag\]'
}

test_host_lto_leaves_cuda_units_only() {
    write_kernel a.cu first
    write_kernel b.cu second
    echo 'int main() {}' >main.cpp
    ok nvcc-safe -Xcompiler -O2,-flto -c a.cu b.cu
    ok nvcc-safe -Xcompiler -O2,-flto -c main.cpp
    expect_equal "$(last_rules)" ""
    grep -q gnu.lto main.o
    ! grep -q gnu.lto a.o b.o || fail "a CUDA unit was compiled for LTO"
    ok nvcc-safe -Xcompiler -flto a.o b.o main.o
}

test_pedantic_goes_and_its_neighbours_stay() {
    write_kernel k.cu
    expect_mended -arch=sm_80 -Xcompiler -Wall,-Wpedantic,-Werror -c k.cu
    expect_no_err 'warning'
    expect_equal "$(last_call '.final_argv[3]')" -Wall,-Werror
}

test_msvc_flags_are_dropped_for_gcc_and_paths_stay() {
    write_kernel k.cu
    expect_mended /Zc:__cplusplus /utf-8 -Xcompiler /GL -std=gnu++17 -c "$PWD/k.cu"
    refused nvcc-safe -c /no/such/file.cu
    expect_equal "$(last_rules)" ""
}

test_skip_and_quiet() {
    write_kernel k.cu
    NVCC_SAFE_SKIP=bare-host-flag refused nvcc-safe -fPIC -c k.cu
    expect_err "Unknown option '-fPIC'"
    NVCC_SAFE_QUIET=on ok nvcc-safe -fPIC -arch=sm_80 -E k.cu
    expect_no_err
    expect_rule bare-host-flag
}

test_a_users_own_rules() {
    echo '__global__ void k(int *v) { *v = WIDTH; }' >k.cu
    cat >my.rules <<'END'
[width]
reason = the build forgets WIDTH
diagnostic = identifier "(WIDTH)" is undefined
action = add -D$1=4

[no-debug]
reason = too slow
argument = -G
action = drop
END
    echo 'rules = my.rules' >.nvcc-safe.conf
    ok nvcc-safe -arch=sm_80 -G -ptx k.cu
    expect_err 'added -DWIDTH=4 \[width\]'
    expect_no_err undefined
    ok nvcc-safe show last
    expect_out 'added -DWIDTH=4: the build forgets WIDTH \[width\]'
    expect_equal "$(last_rules)" "width no-debug"
    ok nvcc-safe rules width
    expect_out 'my.rules:1'
}

test_a_runaway_pattern_is_given_up() {
    write_kernel k.cu
    printf '[slow]\nreason = r\nargument = -D(a+)+(b|c)\naction = drop\n' >my.rules
    NVCC_SAFE_RULES=my.rules ok timeout 60 nvcc-safe -arch=sm_80 -E k.cu "-D$(printf 'a%.0s' {1..60})"
    expect_err 'my.rules:3: .* backtracks too much'
}

test_explain_compiles_nothing() {
    need_cuda 12.0
    ok nvcc-safe explain -- -arch=sm_35 -Xcompiler -flto -c k.cu
    expect_out 'dropped -flto: .*\[host-lto\]'
    expect_out 'sm_35 needs CUDA 11.8 or older'
    expect_equal "$(ls)" ""
    ok nvcc-safe explain --json -- -arch=sm_80 -c k.cu
    expect_equal "$(jq -c '[.argv[1:], .changes]' "$WORK/out")" '[["-arch=sm_80","-c","k.cu"],[]]'
}

test_config_names_each_source() {
    mkdir -p "$HOME/.config/nvcc-safe" sub
    printf 'retries = 7\nstrict = on\n' >"$HOME/.config/nvcc-safe/nvcc-safe.conf"
    printf '\nretries = 5\ntargets = 86\n' >.nvcc-safe.conf
    cd sub || exit
    ok nvcc-safe config
    expect_out '^retries += 5 +# .*/here/.nvcc-safe.conf:2$'
    expect_out '^strict += on +# .*/nvcc-safe.conf:2$'
    expect_out '^targets += none +# NVCC_SAFE_TARGETS$'
    expect_out '^prune += off +# default$'

    chmod o+w ../.nvcc-safe.conf
    ok nvcc-safe config --json
    expect_err 'is ignored, since another user owns it or can write it'
    expect_equal "$(jq -r .retries.value "$WORK/out")" 7

    NVCC_SAFE_RETRIES=lots refused nvcc-safe -c k.cu
    expect_err 'NVCC_SAFE_RETRIES: .lots. is not a value for .retries.'
}

test_help_and_version() {
    ok nvcc-safe version
    expect_out '^nvcc-safe [0-9]'
    expect_out ' \(([0-9a-f]{12}|unknown)\)$'
    local name
    for name in $(nvcc-safe help | sed -n '/^Subcommands/,/^$/s/^  \([a-z]*\) .*/\1/p'); do
        ok nvcc-safe "$name" --help
        expect_out "^usage: nvcc-safe $name"
    done
    [[ $name ]]
    run nvcc-safe log --bogus
    expect_status 2
}

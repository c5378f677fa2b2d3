# shellcheck shell=bash
# A user's pack, and the paths that earlier versions left in users' files.
# shellcheck disable=SC2016 # the variables are the rules'

write_pack() {
    mkdir -p "$1/include" "$1/moved"
    echo '#define TICKS 1' >"$1/include/ticks.h"
    echo '#define CELLS 2' >"$1/moved/cells.h"
    printf '%s\n' '[ticks]' 'reason = r' 'undeclared = TICKS' 'action = include ticks.h' \
        '[cells]' 'reason = r' 'header = cells\.h' 'action = add -I${pack}/moved' >"$1/lib.rules"
    printf '#include <cells.h>\nint sum = TICKS + CELLS;\n' >unit.c
}

test_a_pack_works_wherever_it_lies() {
    local name
    for name in 'my pack' "it's" 'a"b' 'a`b$c'; do
        write_pack "$name"
        NVCC_SAFE_RULES=$name ok nvcc-safe -c unit.c
        expect_equal "$(last_rules)" 'ticks cells'
    done
    NVCC_SAFE_RULES="it's/lib.rules" NVCC_SAFE_DIR=$PWD/"cache's" ok nvcc-safe -c unit.c
}

test_a_pack_s_conditions_hold_for_all_its_rules() {
    write_pack pack
    export NVCC_SAFE_RULES=$PWD/pack
    printf 'exists = ${pack}/on\nversion = <cuda.h> CUDA_VERSION >= 9000\n' >pack/pack.conf
    refused nvcc-safe -c unit.c
    touch pack/on
    ok nvcc-safe -c unit.c
    echo 'action = drop' >>pack/pack.conf
    refused nvcc-safe -c unit.c
    expect_err 'pack.conf:3: `action` is not a condition'
}

test_a_slip_is_reported_also_when_quiet() {
    echo 'int unit;' >unit.c
    printf '[a]\nreason = r\naction = add -I${pak}\n' >my.rules
    NVCC_SAFE_RULES=my.rules NVCC_SAFE_QUIET=on run nvcc-safe -c unit.c
    expect_err 'warning: .*my.rules:3: .*pak'
    printf '[a]\nreason = r\naction = add -g # why\n' >my.rules
    NVCC_SAFE_RULES=my.rules refused nvcc-safe -c unit.c
    expect_err 'my.rules:3: `# why`'
}

test_a_verdict_s_conditions_reach_the_stages() {
    write_kernel k.cu
    stand_in cicc <<<'((count % 2 == 0)) && exec "$real" "$@"; echo hiccup >&2; exit 1'
    printf '[hiccup]\nreason = r\nwith = -DFLAKY\ndiagnostic = ^hiccup\naction = crash\n' >my.rules
    export NVCC_SAFE_RULES=$PWD/my.rules
    ok nvcc-safe -DFLAKY -ptx k.cu
    refused nvcc-safe -ptx k.cu
    expect_equal "$(runs_of cicc)" 3
}

test_a_user_s_rule_includes_any_shipped_header() {
    printf '%s\n' '[mine]' 'reason = r' 'action = include set_double.h helper_string.h' >my.rules
    echo 'int f(double *d) { return cudaSetDoubleForHost(d) + checkCmdLineFlag(0, 0, ""); }' >unit.cpp
    export NVCC_SAFE_RULES=my.rules
    ok nvcc-safe -include cuda_runtime.h -c unit.cpp
    expect_equal "$(last_rules)" mine
    mkdir include
    echo '#error the pack comes first' >include/set_double.h
    refused nvcc-safe -include cuda_runtime.h -c unit.cpp
    expect_err 'the pack comes first'
}

test_many_errors_and_warnings_take_little_memory() {
    seq -f "void f%g() { g(); } // $(printf %0300d 0)" 600 | sed '1i void g(int);' >errors.cpp
    seq -f '#warning implicit and undeclared %g' 20000 >warnings.cpp
    ulimit -v 200000
    refused nvcc-safe -c errors.cpp
    expect_equal "$(grep -c 'error: too few' "$WORK/err")" 600
    ok nvcc-safe -Xcompiler -fno-diagnostics-show-caret -c warnings.cpp
    expect_equal "$(grep -c 'warning: #warning' "$WORK/err")" 20000
}

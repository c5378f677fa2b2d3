# shellcheck shell=bash
# What gates a build: `werror`, `report --sarif` and `run --summary`.

# A kernel that comes out empty for sm_80, which a stage warns of.
write_tuned() {
    printf '// tuned\n__global__ void tuned(int *v) {\n#if __CUDA_ARCH__ == 350\n*v = 1;\n#endif\n}\n' >"$1"
}

house_rule() {
    printf '[no-gets]\nreason = it overflows {always}\nsource = gets\\(\naction = warn use fgets\n' >house.rules
    export NVCC_SAFE_RULES=$PWD/house.rules
}

# sarif JQ_FILTER: of the first run. With SARIF_SCHEMA=FILE, the whole is validated against it too.
sarif() {
    nvcc-safe report --sarif "$WORK/found.sarif" 2>/dev/null
    [[ ! ${SARIF_SCHEMA-} ]] || /usr/bin/python3 -m jsonschema -i "$WORK/found.sarif" "$SARIF_SCHEMA" >&2 || return
    jq -c ".runs[0] | $1" "$WORK/found.sarif"
}

results='[.results[] | [.ruleId, .level, (.locations[0].physicalLocation | .artifactLocation.uri, .region.startLine)]]'

test_werror_fails_a_warning_and_leaves_no_output() {
    write_tuned k.cu
    export NVCC_SAFE_WERROR=on
    refused nvcc-safe -arch=sm_80 -ptx k.cu
    expect_err 'error: .werror. is on.*\[empty-kernel\]'
    [[ ! -e k.ptx ]] || fail "the output stayed"
    expect_equal "$(last_call .outcome)" failed
    expect_equal "$(sarif '[.results[].level]')" '["error"]'
    NVCC_SAFE_SKIP=empty-kernel ok nvcc-safe -arch=sm_80 -ptx k.cu
}

test_werror_spares_notes_probes_and_a_crash_that_went_away() {
    export NVCC_SAFE_WERROR=on
    write_tuned conftest.cu
    ok nvcc-safe -arch=sm_80 -ptx conftest.cu
    write_kernel k.cu
    stand_in ptxas <<'END'
((count > 1)) || kill -SEGV $$
exec "$real" "$@"
END
    NVCC_SAFE_LEGACY=off ok nvcc-safe -arch=sm_20 -cubin k.cu
    expect_err 'warning: ptxas .*crashed'
    expect_rule dead-target
}

test_werror_keeps_no_object_of_a_call_that_fails_anyway() {
    house_rule
    echo 'char *gets(char *); void f(char *s) { gets(s); }' >a.cpp
    echo 'misspelt' >b.cpp
    refused nvcc-safe -c a.cpp b.cpp
    [[ -e a.o ]] || fail "without werror the finished object stays"
    rm a.o
    NVCC_SAFE_WERROR=on refused nvcc-safe -c a.cpp b.cpp
    [[ ! -e a.o ]] || fail "the next build would take a.o"
}

test_a_cached_object_keeps_its_warnings() {
    need ccache
    write_tuned k.cu
    export NVCC_SAFE_LAUNCHER=ccache CCACHE_DIR=$WORK/ccache
    touch -d '1 hour ago' k.cu
    ok nvcc-safe -arch=sm_80 -c k.cu
    local first
    first=$(last_call '.warnings | tojson')
    rm k.o
    NVCC_SAFE_WERROR=on refused nvcc-safe -arch=sm_80 -c k.cu
    expect_equal "$(last_call '.stages | length')" 0
    expect_equal "$(last_call '.warnings | tojson')" "$first"
    [[ ! -e k.o ]] || fail "the object stayed"
}

test_sarif_has_each_place_once_and_forgets_what_was_fixed() {
    expect_equal "$(sarif .results)" '[]'
    house_rule
    mkdir build 'my src'
    printf 'char *gets (char *);\ninline void f(char *s) { gets(s); }\n' >'my src/ä#.h'
    echo '#include "ä#.h"' | tee 'my src/a.cpp' >'my src/b.cpp'
    (cd build && nvcc-safe -c '../my src/a.cpp' && nvcc-safe -c '../my src/b.cpp')
    expect_equal "$(sarif "$results")" '[["no-gets","warning","my%20src/%C3%A4%23.h",2]]'
    expect_equal "$(sarif '.results[0].message.text')" '"use fgets: it overflows {{always}}"'
    expect_equal "$(cd build && sarif '.results[0].locations[0].physicalLocation.artifactLocation')" \
        "{\"uri\":\"file://$PWD/my%20src/%C3%A4%23.h\"}"
    : >'my src/ä#.h'
    (cd build && nvcc-safe -c '../my src/a.cpp' && nvcc-safe -c '../my src/b.cpp')
    expect_equal "$(sarif .results)" '[]'
}

test_a_later_call_replaces_only_the_sources_that_it_compiles() {
    house_rule
    echo 'char *gets (char *); void f(char *s) { gets(s); }' | tee b.cpp >c.cpp
    : >a.cpp
    ok nvcc-safe run -- sh -c 'nvcc -c a.cpp b.cpp && nvcc -c a.cpp c.cpp'
    : >c.cpp
    ok nvcc-safe run -- nvcc -c ./c.cpp
    expect_equal "$(sarif "$results")" '[["no-gets","warning","b.cpp",1]]'
    ok nvcc-safe run -- nvcc -c a.cpp
    expect_equal "$(sarif "$results")" '[["no-gets","warning","b.cpp",1]]'
    write_tuned k.cu
    ok nvcc-safe run -- nvcc -arch=sm_80 -ptx k.cu
    ok nvcc-safe run -- nvcc -M k.cu
    expect_equal "$(sarif '[.results[].ruleId]')" '["no-gets","empty-kernel"]'
    expect_equal "$(nvcc-safe export --compile-commands | jq -c 'map(.file) | sort')" '["./c.cpp","a.cpp","b.cpp","k.cu"]'
}

test_sarif_has_relative_paths_in_a_checkout_behind_a_link() {
    house_rule
    mkdir real
    ln -s real link
    cd link || return
    echo 'char *gets (char *); void f(char *s) { gets(s); }' >a.cpp
    ok nvcc-safe -c "$PWD/a.cpp"
    expect_equal "$(sarif "$results")" '[["no-gets","warning","a.cpp",1]]'
}

test_sarif_has_a_refusal_and_no_ordinary_error() {
    printf '[no-grid]\nreason = grid is gone\nfix = use mesh\nheader = grid\\.h\naction = refuse\n' >house.rules
    export NVCC_SAFE_RULES=$PWD/house.rules
    printf '\n#include <grid.h>\n' >old.cpp
    echo misspelt >wrong.cpp
    refused nvcc-safe -c old.cpp
    refused nvcc-safe -c wrong.cpp
    expect_equal "$(sarif "$results")" '[["no-grid","error","old.cpp",2]]'
    expect_equal "$(sarif '.tool.driver.rules[0].help.text')" '"use mesh"'
}

test_the_summary_as_json() {
    echo 'int n;' >good.cpp
    echo 'int n = TOKEN;' >wrong.cpp
    NVCC_SAFE_QUIET=on run nvcc-safe run --summary summary.json -- sh -c \
        'nvcc -c good.cpp; nvcc -std=gnu++17 -c good.cpp; nvcc -DTOKEN=hunter2 -c wrong.cpp; exit 7'
    expect_status 7
    expect_equal "$(jq -c '[.status, .calls, .repaired, .failed, .rules, [.problems[].unit]]' summary.json)" \
        '[7,3,1,1,{"std-gnu":1},["wrong.cpp"]]'
    ! grep -q hunter2 summary.json || fail "the summary has a secret"
    ok nvcc-safe run --summary missing/summary.json -- true
    expect_err 'cannot write missing/summary.json'
    ok nvcc-safe run echo --summary words
    expect_out '^--summary words$'
}

test_the_summary_of_an_earlier_build_does_not_stay() {
    ok nvcc-safe run --summary summary.json -- true
    NVCC_SAFE_DIR=/dev/null/cache refused nvcc-safe run --summary summary.json -- false
    expect_equal "$(jq -c '[.status, (.log_error | type), .calls]' summary.json)" '[1,"string",null]'
}

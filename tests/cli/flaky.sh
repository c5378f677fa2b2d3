# shellcheck shell=bash
# `report` on units that both failed and passed. The calls are real. Most only preprocess, for speed.

causes() {
    nvcc-safe report --json | jq -r '[.verdicts[].cause] | join(" ")'
}

# The tests write files much faster than a person does, so this dates one long before any build.
by_hand() {
    echo "$2" >"$1"
    touch -d '1 hour ago' "$1"
}

preprocess() {
    nvcc-safe -E k.cpp -o k.ii
}

needs_macro() {
    by_hand k.cpp $'#ifndef GOOD\n#error not good\n#endif'
}

test_a_generated_header_with_no_rule_of_order() {
    by_hand k.cpp '#include "size.h"'
    printf 'all: k.ii size.h\nk.ii:\n\tnvcc -E k.cpp -o k.ii\nsize.h:\n\techo "#define N 1" >size.h\n' >Makefile
    refused nvcc-safe run -- make
    ok nvcc-safe run -- sh -c 'sleep 0.02 && make size.h k.ii'
    expect_equal "$(causes)" build-order
    ok nvcc-safe report
    expect_out '^Build order: size.h is used before it is ready'
    expect_out 'k.cpp failed in call 1 '
}

test_a_header_that_comes_and_goes_and_one_that_was_added() {
    by_hand k.cpp '#include "size.h"'
    refused preprocess
    by_hand size.h ''
    ok preprocess
    expect_equal "$(causes)" ''
    rm size.h
    refused preprocess
    by_hand size.h ''
    ok preprocess
    expect_equal "$(causes)" build-order
}

test_a_header_that_is_written_during_the_call() {
    by_hand k.cpp '#include "size.h"'
    by_hand size.h '#error half written'
    mkdir bin
    # shellcheck disable=SC2016 # for the script to expand
    printf '#!/bin/sh\ngcc "$@" && exit\nsleep 0.02; echo >size.h; exit 1\n' >bin/gcc-then-write
    chmod +x bin/gcc-then-write
    refused nvcc-safe -ccbin "$PWD/bin/gcc-then-write" -E k.cpp -o k.ii
    ok nvcc-safe -ccbin "$PWD/bin/gcc-then-write" -E k.cpp -o k.ii
    ok nvcc-safe report
    expect_out '^Build order: size.h'
}

test_an_error_that_somebody_fixed_is_not_flaky() {
    mkdir include
    by_hand k.cpp $'#ifdef __cplusplus\n#include <outer.h>\n#endif'
    by_hand include/outer.h '#include "inner.h"'
    local text
    for text in '#error one' '' '#error one' '// fixed again'; do
        by_hand include/inner.h "$text"
        run nvcc-safe -Iinclude -E k.cpp -o k.ii
    done
    by_hand k.cpp $'#ifndef GOOD\n#error not good\n#endif'
    refused preprocess
    ok nvcc-safe -DGOOD -E k.cpp -o k.ii
    ok nvcc-safe report
    expect_out '^6 calls: 3 ok, 3 failed'
    expect_out '^Not flaky'
}

test_a_changed_variable_is_named_and_its_value_is_not() {
    needs_macro
    refused preprocess
    NVCC_APPEND_FLAGS=-DGOOD=hunter2 ok preprocess
    expect_equal "$(causes)" environment
    ok nvcc-safe report
    expect_out '^Changed environment: NVCC_APPEND_FLAGS$'
    expect_no_out hunter2
}

test_a_changed_toolkit() {
    need_cuda 13.0
    need_toolkit 12.9
    by_hand k.cpp $'#if __CUDACC_VER_MAJOR__ > 12\n#error too new\n#endif'
    refused preprocess
    NVCC_SAFE_NVCC=$ENVIRONMENT/bin/nvcc ok preprocess
    expect_equal "$(causes)" toolkit
    nvcc-safe report --json | jq -r '.verdicts[0].evidence' >"$WORK/out"
    expect_out 'failed with 13\..*passed with 12\.9'
}

test_a_full_disk() {
    by_hand k.cpp 'int n;'
    ln -s /dev/full k.ii
    refused preprocess
    rm k.ii
    ok preprocess
    expect_equal "$(causes)" disk
}

# Another machine's calls are this one's, made in another checkout and exported under another name.
test_one_bad_machine_and_two_that_fail_alike() {
    mkdir here there
    by_hand here/k.cpp '#include <site.h>'
    cp -p here/k.cpp there
    (cd there && NVCC_SAFE_DIR=$WORK/there refused nvcc-safe -E "$PWD/k.cpp" -o k.ii)
    (cd here && NVCC_APPEND_FLAGS='-Xcompiler=-MG,-M' ok nvcc-safe -E "$PWD/k.cpp" -o k.ii)
    local host
    for host in node7 node8; do
        NVCC_SAFE_DIR=$WORK/there nvcc-safe export | jq -c --arg host $host '.host = $host | .uid += $host' >$host.jsonl
    done
    ok nvcc-safe import node7.jsonl
    ok nvcc-safe report
    expect_out '^One machine: units fail only on node7'
    ok nvcc-safe import node8.jsonl
    expect_equal "$(causes)" environment
}

# a/util.cpp and b/util.cpp both become util.o. Their compiler waits, so that the calls overlap.
test_two_jobs_that_write_one_object() {
    mkdir a b
    by_hand a/util.cpp 'int main() {}'
    by_hand b/util.cpp 'int other;'
    cat >waiting-gcc <<'END'
#!/bin/sh
touch "started.$JOB"
until [ -e "$AFTER" ]; do sleep 0.02; done
exec gcc "$@"
END
    chmod +x waiting-gcc
    compile() { JOB=$1 AFTER=$2 nvcc-safe -ccbin "$PWD/waiting-gcc" -c "$1/util.cpp" && touch "done.$1"; }
    # shellcheck disable=SC2317 # ok and refused call it
    link() { nvcc-safe -cudart=none util.o -o program; }

    # One after the other, they are only a build with a mistake that was fixed.
    NVCC_SAFE_BUILD=one compile a . && NVCC_SAFE_BUILD=one compile b .
    NVCC_SAFE_BUILD=one refused link
    NVCC_SAFE_BUILD=two compile a .
    NVCC_SAFE_BUILD=two ok link
    expect_equal "$(causes)" ''

    rm started.* done.*
    export NVCC_SAFE_BUILD=three
    compile b done.a &
    compile a started.b
    wait $!
    refused link
    expect_equal "$(causes)" shared-output
    ok nvcc-safe report
    expect_out '^Two jobs write util.o'
}

test_an_export_has_no_hash_of_a_command_with_a_secret() {
    needs_macro
    ok nvcc-safe -DGOOD -DPIN=4711 -E k.cpp -o k.ii
    ok nvcc-safe -DGOOD -DSIZE=4711 -E k.cpp -o k.ii
    expect_equal "$(nvcc-safe export | jq -sc 'map(has("inputs"))')" '[false,true]'
}

test_a_fix_in_a_forced_or_a_next_header_is_not_flaky() {
    mkdir first second
    by_hand k.cpp '#include <size.h>'
    by_hand first/size.h '#include_next <size.h>'
    local header
    for header in forced.h second/size.h; do
        by_hand second/size.h ''
        by_hand "$header" '#error wrong'
        refused nvcc-safe -Ifirst -Isecond -Xcompiler -include,forced.h -E k.cpp -o k.ii
        by_hand "$header" ''
        ok nvcc-safe -Ifirst -Isecond -Xcompiler -include,forced.h -E k.cpp -o k.ii
    done
    expect_equal "$(causes)" ''
}

test_an_output_folder_with_no_rule_of_order() {
    by_hand k.cpp 'int main() {}'
    refused nvcc-safe k.cpp -o bin/k
    mkdir bin
    ok nvcc-safe k.cpp -o bin/k
    ok nvcc-safe report
    expect_out '^Build order: the folder bin is used before it is made'
}

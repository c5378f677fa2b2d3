# shellcheck shell=bash
# How much we print, and whether the summary of `run` leads to the right error.

our_lines() {
    grep '^nvcc-safe: ' "$WORK/err" || true
}

# write_waiting_header FOLDER: line 3 of wait.cuh gets the warning endless-wait, in each instance.
write_waiting_header() {
    cat >"$1/wait.cuh" <<'END'
template <class T> __global__ void await(T *flag, T *out)
{
    while (*flag == 0) {}
    *out = 1;
}
END
}

test_an_old_file_gets_few_short_notes_and_show_has_the_reasons() {
    write_kernel k.cu
    NVCC_SAFE_TARGETS=90 ok nvcc-safe -arch=sm_20 -c k.cu
    (($(our_lines | wc -l) <= 3)) || fail "there are more than three notes"
    expect_no_err '^.{161}'
    local rule
    for rule in $(last_rules); do expect_err "\[$rule\]"; done
    ok nvcc-safe show last
    expect_out 'replaced sm_20 .*: this toolkit no longer builds for those GPUs \[dead-target\]'
    expect_out 'added sm_90.*: the command made no machine code .* \[cover-gpu\]'
}

test_a_rule_gets_one_note_in_a_build() {
    write_kernel k.cu
    ok nvcc-safe run -- sh -c 'nvcc -arch=sm_20 -E k.cu -o a.ii && nvcc -arch=sm_30 -E k.cu -o b.ii'
    expect_equal "$(grep -c '\[dead-target\]' "$WORK/err")" 1
    expect_err 'repaired: .*dead-target \(2\)'
    ok nvcc-safe show last
    expect_out 'replaced sm_30'
}

test_a_long_list_of_changes_is_cut_in_the_note_only() {
    printf '[no-tuning]\nreason = it is unused\nargument = -DTUNING_.*\naction = drop\n' >my.rules
    write_kernel k.cu
    NVCC_SAFE_RULES=my.rules ok nvcc-safe -DTUNING_PARAMETER_NUMBER_{1..7} -E k.cu -o k.ii
    expect_err 'NUMBER_1.*; and more \[no-tuning\]$'
    expect_no_err '^.{201}'
    ok nvcc-safe show last
    expect_out 'NUMBER_7'
}

test_a_line_gets_one_warning_in_a_build() {
    mkdir sub other
    write_waiting_header .
    write_waiting_header other
    printf '#include "wait.cuh"\n' >a.cu
    printf 'template __global__ void await(%s *, %s *);\n' int int long long | tee instances >>a.cu
    { echo '#include "../wait.cuh"' && cat instances; } >sub/b.cu
    cp a.cu other/c.cu
    ok nvcc-safe -ptx a.cu
    expect_equal "$(grep -c '\[endless-wait\]' "$WORK/err")" 1
    expect_err '^nvcc-safe: warning: wait.cuh:3: this loop in await<(int|long)> never'

    NVCC_SAFE_BUILD=one ok nvcc-safe -ptx a.cu
    expect_err 'endless-wait'
    cd sub || return
    NVCC_SAFE_BUILD=one ok nvcc-safe -ptx b.cu
    expect_no_err
    expect_equal "$(last_call '[.warnings[].rule] | unique | join(" ")')" endless-wait
    # This is another file of the same name.
    cd ../other || return
    NVCC_SAFE_BUILD=one ok nvcc-safe -ptx c.cu
    expect_err 'warning: wait.cuh:3: '
}

test_the_summary_puts_advice_under_its_own_call() {
    echo '#error choose a back end' >a.cpp
    echo '#include <cuda_runtime.h>
void f() { __syncthreads(); }' >b.cpp
    refused nvcc-safe run -- sh -c 'nvcc -c a.cpp; nvcc -c b.cpp'
    grep -A1 'failed: a.cpp' "$WORK/err" | grep -q 'no rule matches' || fail "a.cpp got advice"
    grep -A1 'failed: b.cpp' "$WORK/err" | grep -q 'cause: .*\[cuda-in-host-file\]' || fail "b.cpp got none"
    expect_err 'next: fix the first error.*show 1'
    expect_err '^nvcc-safe: error: b.cpp:2: a host compiler is reading device code'

    cat a.cpp b.cpp >both.cpp
    refused nvcc-safe run -- nvcc -c both.cpp
    expect_err 'another error: .*\[cuda-in-host-file\]'
    expect_err 'next: fix the first error'
}

test_the_summary_gives_the_error_and_not_a_line_that_mentions_one() {
    printf '#warning an error is near\nint x = y;\n' >error.h
    echo '#include "error.h"' >error.cpp
    refused nvcc-safe run -- nvcc -c error.cpp
    expect_err 'failed: error.cpp \(call 1\): error.h:2:[0-9]+: error: '
}

test_the_summary_blames_the_project_only_when_it_knows() {
    mkdir "$WORK/library"
    echo 'int x = y;' >"$WORK/library/library.h"
    echo '#include <library.h>' >k.cpp
    refused nvcc-safe run -- nvcc -I"$WORK/library" -c k.cpp
    expect_err "which is in a file outside the project's folder"
    refused nvcc-safe run -- nvcc -c k.cpp
    expect_err 'no rule matches this error$'
    cp "$WORK/library/library.h" .
    refused nvcc-safe run -- nvcc -I. -fPIC -c k.cpp
    expect_err 'nvcc-safe changed this call'
    expect_no_err 'own code'
}

test_a_mistyped_subcommand_leads_to_the_right_one() {
    local pair
    for pair in docter=doctor rnu=run logs=log Inspect=inspect explian=explain; do
        run nvcc-safe "${pair%=*}" -- make
        expect_status 1
        expect_err "^nvcc-safe: error: .*did you mean .nvcc-safe ${pair#*=}.\?"
    done
    refused nvcc-safe help docter
    expect_err 'did you mean .nvcc-safe doctor'
    refused nvcc-safe make -j4
    expect_err 'nvcc-safe run -- make'
    refused nvcc-safe frobnicate
    expect_err 'nvcc-safe help'
    expect_no_err 'did you mean|-x cu'

    write_kernel docter
    ok nvcc-safe docter -x cu -E -o k.ii
    refused nvcc-safe docter
    expect_err '\[unknown-input\]'
    ln -s "$BUILD/bin/nvcc-safe" nvcc
    refused ./nvcc rnu
    expect_no_err subcommand
}

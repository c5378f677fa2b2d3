# shellcheck shell=bash
# Any two repairs work together. `make check-pairs` tries every pair.

test_a_few_pairs_of_repairs() {
    need_cuda 13.0
    JOBS=1 ok "$ROOT/tests/harm/pairs" 3
    expect_out ' 3 both'
}

test_finding_a_source_line_leaves_the_edited_stub_alone() {
    need_cuda 13.0
    ok "$ROOT/tests/harm/pairs" stub-namespaces+lock-step
}

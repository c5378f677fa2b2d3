# shellcheck shell=bash
# Every rule has an example in tests/examples/, and the runner of examples fails when it should.

# gaps FILE...: a line for each rule that lacks a part of its example, and each example that lacks its rule.
gaps() {
    nvcc-safe rules --json | jq -r .name | awk '
        NR == FNR { exists[$1]; next }
        /^\[/ {
            gsub(/[][]/, "")
            count = split($0, rules)
            if (seen[FILENAME, $1]++) print FILENAME " has two examples that start with " $1
            for (i = 1; i <= count; i++) if (!(rules[i] in exists)) print "there is no rule named " rules[i]
            next
        }
        /^(repairs|changes|warns|refuses) / { for (i = 1; i <= count; i++) acts[rules[i]] }
        /^(leaves|withholds) / { for (i = 1; i <= count; i++) spares[rules[i]] }
        END {
            for (rule in exists) {
                if (!(rule in acts)) print rule " has no example where it acts"
                if (!(rule in spares)) print rule " has no look-alike"
            }
        }' - "$@" | sort
}

test_every_rule_has_an_example_and_every_example_a_rule() {
    expect_equal "$(gaps "$ROOT"/tests/examples/*.examples)" ''
}

test_a_gap_is_found() {
    printf '[bare]\nreason = it has no example\nargument = -G\naction = drop\n' >own.rules
    printf '[bare misspelt]\nchanges nvcc -G -c k.cu\n' >own.examples
    NVCC_SAFE_RULES=$PWD/own.rules ok gaps own.examples "$ROOT"/tests/examples/*.examples
    expect_out '^bare has no look-alike$'
    expect_out '^there is no rule named misspelt$'
    NVCC_SAFE_RULES=$PWD/own.rules ok gaps "$ROOT"/tests/examples/*.examples
    expect_out '^bare has no example where it acts$'
}

# example_fails MESSAGE STEP...: an example of std-gnu with these steps fails with that message.
example_fails() {
    printf '%s\n' '[std-gnu]' "${@:2}" >wrong.examples
    refused "$ROOT/tests/run" wrong.examples
    expect_out "failed: $1"
}

test_a_wrong_example_fails() {
    need_cuda 13.0
    local old='nvcc -std=gnu++17 --dryrun -c k.cu' new='nvcc -std=c++17 --dryrun -c k.cu'
    example_fails 'the command fails' '$ export NVCC_SAFE_SKIP=std-gnu' "repairs $old"
    example_fails 'std-gnu did not act' '$ export NVCC_SAFE_SKIP=std-gnu' "refuses $old"
    example_fails 'the command succeeds without the rule' "repairs $new"
    example_fails 'std-gnu did not act' "changes $old" "changes $new"
    example_fails 'std-gnu seems to act when it is turned off' 'sign ptxas' "changes $new"
    example_fails 'std-gnu acted' "leaves $old"
    example_fails 'std-gnu acted' "withholds $old"
    example_fails 'the command succeeds' "leaves /ptxas/ $new"
    example_fails 'the output lacks' "leaves /another error/ $new -no-such-option"
    example_fails 'there is no step' "leafs $new"
}

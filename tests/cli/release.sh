# shellcheck shell=bash
# What the release 0.1.0 wrote keeps opening.

RELEASE=$ROOT/tests/recorded/release

# Every field of every call that the release exported has the same value today. There may be more.
expect_the_releases_calls() {
    nvcc-safe log --json >now.jsonl
    jq -en --slurpfile old "$RELEASE/export.jsonl" --slurpfile now now.jsonl '
        [$old[] | del(.id) | . as $call | first($now[] | select(.uid == $call.uid)) as $same
         | all(paths(type != "object" and type != "array"); . as $path | ($call | getpath($path)) == ($same | getpath($path)))]
        == [true, true, true]' >/dev/null || fail "a call of the release is lost or changed"
    ok nvcc-safe report
    expect_out dead-target
    expect_out ptxas
}

test_its_log_is_read_and_added_to() {
    install -D -m 600 "$RELEASE/log.db" "$CACHE/log.db"
    expect_the_releases_calls
    ok nvcc-safe show 2
    expect_out 'misspelt'
    expect_equal "$(nvcc-safe log --json --rule dead-target | jq .id)" 1
    write_kernel k.cu
    ok nvcc-safe -arch=sm_80 -E k.cu
    expect_no_err
    expect_equal "$(last_call .id)" 4
    expect_equal "$(nvcc-safe show --json last | jq -c '{version, commit}')" "$(nvcc-safe version --json)"
    expect_the_releases_calls
}

test_its_export_is_imported_once() {
    ok nvcc-safe import "$RELEASE/export.jsonl"
    ok nvcc-safe import "$RELEASE/export.jsonl"
    expect_equal "$(nvcc-safe log --json | wc -l)" 3
    expect_the_releases_calls
}

# Its records have the setting `legacy` and the place of a warning only in their sentences.
test_its_calls_are_ported() {
    local recorded=$ROOT/tests/recorded/port
    cp "$recorded"/*.c* .
    touch -d 2020-01-01 ./*.c*
    sed "s,/tmp/project,$PWD,g" "$recorded/export.jsonl" >"$WORK/calls.jsonl"
    ok nvcc-safe import "$WORK/calls.jsonl"
    run nvcc-safe port --json
    expect_status 1
    expect_equal "$(jq -c '[.notes[] | select(.rule == "narrowing") | .file, .line]' "$WORK/out")" '["narrow.cpp",2]'
    expect_out '#warning [^#]*\[lock-step\]'
}

test_its_bundle_is_replayed() {
    cp -R "$RELEASE/bundle" .
    # shellcheck disable=SC2016 # for the script to expand
    printf '#!/bin/sh\ngrep -q bump k.ptx && kill -SEGV $$\n' >crashing
    chmod +x crashing
    REPLAY_TOOL=$PWD/crashing ok nvcc-safe replay -n 2 ./bundle
    expect_out '^2 of 2 runs crashed'
    need_cuda 13.0
    REPLAY_TOOL=$(toolkit_root)/bin/ptxas ok nvcc-safe replay -n 1 ./bundle
    expect_out '^0 of 1 runs crashed.*does not crash by itself'
}

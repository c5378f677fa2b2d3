# shellcheck shell=bash
# `report`, `export` and `import`. Long histories are made up, and come in through `import`.
# shellcheck disable=SC2016 # the $ in single quotes is jq's

# calls JQ_PROGRAM: prints records. In the program, call(N) is an ordinary call that starts at
# second N and takes 0.9 s, and crash(NATURE; STAGE; MESSAGE) makes it crash.
calls() {
    jq -nc '
        def call($n): (1700000000000000 + $n * 1000000) as $start | {
            uid: "u\($n)", start_us: $start, duration_us: 900000, peak_kb: 100000, host: "a",
            cwd: "/p/src", project: "/p", build: "b1", unit: "k\($n).cu", probe: false,
            argv: ["nvcc"], outcome: "ok", status: 0, attempts: 1, changes: [], warnings: [],
            crashes: [], stages: [{stage: "cicc", start_us: $start, duration_us: 500000}]};
        def crash($nature; $stage; $message): ($nature != "repeatable") as $overcome |
            .outcome = (if $overcome then "recovered" else "crashed" end) |
            .crashes = [{stage: $stage, nature: $nature, message: $message, reruns: 1,
                         time_us: (.start_us + 500000), overcome: $overcome}];'"$1"
}

make_history() {
    calls "$1" >history.jsonl
    ok nvcc-safe import history.jsonl
}

reported() {
    nvcc-safe report --json | jq -r "$1"
}

causes() {
    reported '[.verdicts[].cause] | join(" ")'
}

test_real_crashes_and_repairs_reach_the_report_and_the_trace() {
    stand_in ptxas <<'END'
((count % 2 == 0)) || kill -SEGV $$
exec "$real" "$@"
END
    local name
    for name in a b c; do
        write_kernel $name.cu
        NVCC_SAFE_LEGACY=off NVCC_SAFE_BUILD=one ok nvcc-safe -arch=sm_20 -cubin $name.cu
    done
    ok nvcc-safe report
    expect_out '^3 calls: 3 recovered'
    expect_out '^Likely faulty hardware on .*: crashes move between files'
    expect_out '3 crashes in 3 calls, over 3 files .* in ptxas; 3 went away'
    expect_out 'dead-target, in 3 calls'
    expect_out 'Permanent fix: name only targets'
    (($(last_call .memory_kb) > 100000))

    ok nvcc-safe report --trace trace.json
    expect_equal "$(jq '[.traceEvents[] | select(.cat == "stage")] | length' trace.json)" \
        "$(nvcc-safe log --json | jq -s '[.[].stages[]] | length')"
    expect_equal "$(jq -c '[.traceEvents[] | select(.args.retry or .cat == "crash") | .ph] | sort' trace.json)" \
        '["X","X","X","i","i","i"]'
}

test_no_crash_and_one_crash() {
    ok nvcc-safe report
    expect_out '^No such calls'
    make_history 'call(1), (call(2) | .outcome = "failed")'
    ok nvcc-safe report
    expect_out '^Not flaky.*ordinary errors'
    make_history 'call(3) | crash("flaky"; "cicc"; "SIGSEGV")'
    expect_equal "$(causes)" unclear
}

test_a_bad_machine_is_told_from_a_compiler_bug_beside_it() {
    make_history '(range(40) | call(.) | if .start_us % 8000000 == 0 then crash("flaky"; "cicc"; "SIGSEGV") else . end),
        (call(41) | .unit = "k0.cu" | crash("flaky"; "cicc"; "SIGSEGV")),
        (range(50; 80) | call(.) | .host = "b"),
        (call(90), (call(91) | .host = "b" | .cwd = "/q/src" | .project = "/q") |
            .unit = "big.cu" | crash("repeatable"; "ptxas"; "ptxas fatal: Internal error"))'
    expect_equal "$(causes)" "compiler-bug machine"
    ok nvcc-safe report
    expect_out '^A compiler bug: ptxas crashes on src/big.cu'
    expect_out '2 crashes at this one place, on b, a'
    expect_out '^Likely faulty hardware on a: crashes move'
    expect_out '6 crashes in 42 calls, over 5 files.*other machines had 0 like them in 31 calls'
}

test_a_crash_that_comes_and_goes_at_one_place_is_a_compiler_bug() {
    make_history 'range(3) | call(.) | .unit = "k.cu" | crash("flaky"; "cicc"; "in tmpxft_0000\(.start_us / 1e6 % 10)a2b_00000000-6_k.ii")'
    expect_equal "$(causes)" compiler-bug
}

test_one_file_is_one_place_from_any_build_folder() {
    make_history 'range(3) as $i | call($i) | .cwd = "/p/build-\($i)" | .unit = "../src/./k.cu" |
        crash("flaky"; "cicc"; "SIGSEGV")'
    expect_equal "$(reported '.verdicts[].headline')" "A compiler bug: cicc crashes on src/k.cu"
    ok nvcc-safe clean
    make_history 'range(3) as $i | call($i) | .project = "C:/p" | .cwd = "C:/p/build-\($i)" |
        .unit = ["C:\\p\\src\\k.cu", "..\\src\\k.cu", "C:/p/src/k.cu"][$i] | crash("flaky"; "cicc"; "died")'
    ok nvcc-safe report
    expect_out '^A compiler bug: cicc crashes on src/k.cu$'
    expect_no_out 'nvcc-safe reduce'
}

test_many_crashes_in_one_file_are_never_too_few() {
    make_history 'range(8) as $i | call($i) | .unit = "k.cu" | crash("flaky"; "ptxas"; "SIGSEGV") |
        .crashes[0].arch = [75, 80, 86, 90][$i % 4]'
    expect_equal "$(causes)" compiler-bug
    make_history 'call(9) | .unit = "k.cu" | crash("flaky"; "cicc"; "SIGSEGV")'
    expect_equal "$(reported '.verdicts[].headline')" "Crashes on a are in one file, but not in one stage"
}

test_a_search_by_file_finds_calls_of_any_age_and_order() {
    found() { nvcc-safe log --json --file "$1" | jq -r .uid | xargs; }
    make_history '((50000, 1, 90000, 50001) | call(.) | .unit = "same.cu"), call(7)'
    expect_equal "$(found same)|$(found k7)|$(found none)" "u90000 u50001 u50000 u1|u7|"
    # A log from before the table of periods.
    sqlite3 "$CACHE/log.db" 'DROP TRIGGER note_periods; DROP TABLE periods; PRAGMA user_version = 1'
    expect_equal "$(found same)" "u90000 u50001 u50000 u1"
    make_history "call(3) | crash(\"flaky\"; \"cicc\"; \"x\") | .cwd = \"$PWD\" | .changes = [{rule: \"r\"}]"
    expect_equal "$(nvcc-safe log --json --rule r --here | jq -r .uid)" u3
    expect_equal "$(nvcc-safe report --json --here | jq -c '[.calls, .verdicts[].crashes]')" '[1,1]'
    ok nvcc-safe clean
    expect_equal "$(sqlite3 "$CACHE/log.db" 'SELECT count(*) FROM periods')" 0
}

test_kills_under_load_give_a_j_that_fits() {
    # Sixteen at once, of 3 GB each, in 16 GB.
    make_history 'range(16) as $i | call($i / 100) | .peak_kb = 3 * 1048576 | .start_us |= floor |
        if $i % 8 == 7 then crash("memory"; "cicc"; "Killed") | .memory_kb = 16 * 1048576 else . end'
    expect_equal "$(causes) $(reported '.verdicts[0].jobs')" "memory 4"
    ok nvcc-safe report
    expect_out '2 kills .*up to 16 compiles running.*takes 3.0 GB, and the machine has 16.0 GB'
    expect_out 'Build with -j4'
    make_history 'call(99) | crash("memory"; "ptxas"; "Killed") | .crashes[0].overcome = false | .outcome = "crashed"'
    ok nvcc-safe report
    expect_out '^Memory: src/k99.cu does not fit'
}

test_grouping_rankings_and_filters() {
    make_history '(range(30) as $i | call($i) | .unit = "k\($i % 15).cu" | .build = "b\($i / 10 | floor)" |
            .duration_us = ($i * 7 % 30 + 1) * 1000 | .peak_kb = 1000 - $i),
        (call(40) | .project = "/q" | .build = null), (call(41) | .probe = true)'
    expect_equal "$(reported '[.projects[] | .project, (.builds[] | .build // "-", .calls)] | join(" ")')" \
        "/q - 1 /p b2 10 b1 10 b0 10"
    expect_equal "$(reported '[.projects[1].slowest[] | "\(.unit) \(.duration_us)"] | join(" ")')" \
        "$(jq -rs '[.[:30] | group_by(.unit)[] | max_by(.duration_us)] | sort_by(-.duration_us)[:10] |
            map("src/\(.unit) \(.duration_us)") | join(" ")' history.jsonl)"
    expect_equal "$(reported '.projects[1].most_memory[0].unit')" src/k0.cu
    expect_equal "$(nvcc-safe report --json --build b2 | jq .calls)" 10
    expect_equal "$(nvcc-safe report --json --since 1h | jq .calls)" 0
    refused nvcc-safe report --html no/such/folder.html
    expect_err 'cannot write no/such/folder.html'
}

test_export_and_import_lose_nothing_and_add_nothing_twice() {
    write_kernel $'k\xff.cu'
    run nvcc-safe -arch=sm_20 -E $'k\xff.cu'
    make_history 'call(1), call(2)'
    expect_equal "$(nvcc-safe log --json | jq -r .uid | tail -n 2 | xargs)" "u2 u1"
    nvcc-safe export >one.jsonl
    nvcc-safe log --json >with-ids.jsonl
    export NVCC_SAFE_DIR=$WORK/other
    ok nvcc-safe import --json <with-ids.jsonl
    expect_equal "$(cat "$WORK/out")" '{"added":3,"known":0}'
    { printf '\xef\xbb\xbf' && sed 's/$/\r\n/' one.jsonl; } >windows.jsonl
    ok nvcc-safe import one.jsonl windows.jsonl
    expect_out 'Imported 0 calls; the log had 6 already'
    nvcc-safe export | cmp - one.jsonl
}

test_a_bad_line_is_named_and_nothing_is_imported() {
    make_history 'call(0)'
    nvcc-safe export >before
    calls 'call(1), call(2)' >good.jsonl
    expect_bad() {
        { calls 'call(3)' && cat; } >bad.jsonl
        run nvcc-safe import good.jsonl bad.jsonl
        expect_status 2
        expect_err "bad.jsonl, line 2: $1"
        nvcc-safe export | cmp - before
    }
    calls 'call(4)' | head -c 100 | expect_bad 'it is not valid JSON'
    echo '[1]' | expect_bad 'it is not a JSON object'
    printf '{"uid":"\xff"}\n' | expect_bad 'it is not UTF-8'
    { calls 'call(4)' | tr '\n' '\0' && echo x; } | expect_bad 'it is not UTF-8'
    calls 'call(4) | del(.uid)' | expect_bad '.uid. is missing'
    calls 'call(4) | .outcome = "fine"' | expect_bad '.outcome. is missing, or is not ok'
    calls 'call(4) | .duration_us = -1' | expect_bad '.duration_us.'
    calls 'call(4) | .crashes = ["x"]' | expect_bad '.crashes.'
    refused nvcc-safe import good.jsonl missing.jsonl
    expect_err 'cannot read missing.jsonl'
    refused nvcc-safe import .
    { printf '\xff\xfe' && iconv -t UTF-16LE good.jsonl; } >powershell.jsonl
    refused nvcc-safe import powershell.jsonl
    expect_err 'line 1: it is UTF-16, as Windows PowerShell'
    calls 'range(5000) | call(.)' >large.jsonl
    NVCC_SAFE_MAX_SIZE=2M refused nvcc-safe import large.jsonl
    expect_err 'exceed its half of .max_size.'
    nvcc-safe export | cmp - before
}

hostile_history() {
    make_history '"</script><img src=x onerror=\"document.title=1\"><!--\u001b[2J\u009b\n@REPORT@" as $text |
        (range(4) as $i | call($i / 2) | .duration_us = [900000, 10000000, 2000000, 50000][$i] |
            .unit = "\($i)\($text)" | .host = $text | .project = $text | .build = $text |
            .changes = [{rule: "r", detail: $text, reason: $text, fix: $text}] |
            .stages = [.stages[0] + {status: 139}, .stages[0] + {start_us: (.start_us + 1), status: 139},
                .stages[0] + {start_us: (.start_us + 500000)}] |
            if $i < 3 then crash("flaky"; "cicc"; $text) else . end)'
}

test_text_from_the_log_cannot_reach_the_terminal_as_codes() {
    hostile_history
    local command
    for command in report "report --json" "report --html -" "report --trace -" export log; do
        # shellcheck disable=SC2086 # a subcommand and its options
        ok nvcc-safe $command
        expect_out 'onerror'
        expect_no_out $'\e|\xc2\x9b'
    done
}

test_stages_on_one_track_of_the_trace_never_overlap() {
    hostile_history
    nvcc-safe report --trace - >trace.json
    expect_equal "$(jq '[.traceEvents[] | select(.ph == "X")] | length' trace.json)" 16
    jq -e '[.traceEvents[] | select(.ph == "X")] | group_by([.pid, .tid]) | map(sort_by(.ts) |
        . as $all | range(1; length) | $all[. - 1].ts + $all[. - 1].dur <= $all[.].ts) | all' trace.json
}

test_the_page_in_a_browser() {
    local browser
    browser=$(command -v chromium || command -v google-chrome) || skip "chromium is not installed"
    hostile_history
    ok nvcc-safe report --html page.html
    cat page.html - >driven.html <<'END'
<script>
const count = selector => document.querySelectorAll(selector).length;
const table = [...document.querySelectorAll("table")].at(-2);
const order = () => [...table.tBodies[0].rows].map(row => row.cells[0].textContent.match(/\d/)[0]).join("");
const click = column => (table.querySelectorAll("th button")[column].click(), order());
const width = call => document.querySelectorAll(".call")[call].getBoundingClientRect().width;
document.body.append(`RESULT ${document.title}, images ${count("img")}, calls ${count(".call")}, crashes ` +
  `${count(".crash")}, retries ${count(".stage.retry")}, ratio ${Math.round(width(1) / width(2))}, ` +
  `sorted ${click(1)} ${click(1)} ${click(0)}, text ${table.textContent.includes("<img src=x")}`);
</script>
END
    ok "$browser" --headless --no-sandbox --disable-gpu --disable-background-networking \
        --host-resolver-rules='MAP * ~NOTFOUND' --user-data-dir="$WORK/browser" --dump-dom "file://$PWD/driven.html"
    expect_equal "$(grep -o 'RESULT nvcc[^<]*\|RESULT 1[^<]*' "$WORK/out")" \
        "RESULT nvcc-safe report, images 0, calls 4, crashes 3, retries 3, ratio 5, sorted 1203 3021 0123, text true"
}

test_long_work_shows_progress_on_a_terminal_only() {
    need script
    calls 'range(500) | call(.)' >many.jsonl
    local slowly='{ cat many.jsonl; sleep 1; cat many.jsonl; } | nvcc-safe import'
    ok script -qec "$slowly" /dev/null
    expect_out $'\rnvcc-safe: line [0-9]+ of standard input'
    ok sh -c "$slowly"
    expect_no_err
}

test_a_flaky_ptxas_is_not_reported_as_refusing_an_edit() {
    need_cuda 13.0
    stand_in ptxas <<'END'
((count > 1)) || kill -SEGV $$
exec "$real" "$@"
END
    write_kernel k.cu
    ok nvcc-safe -arch=sm_35 -cubin k.cu
    expect_rule lock-step
    expect_equal "$(reported '[.projects[].repairs[] | select(.warning)] | length')" 0
}

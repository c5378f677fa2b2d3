# shellcheck shell=bash
# The files that are made to be passed on hold no secret from a command line.

test_secrets_stay_in_the_log() {
    echo 'int value = SERVICE_TOKEN;' >key.cpp
    local plain=(-DBLOCK=256 -DKEY_TYPE=float -DMAX_TOKENS=2048 -DMONKEY=banana -DUSE_AUTH=1)
    refused nvcc-safe -arch=sm_35 "${plain[@]}" -DSERVICE_TOKEN=hush1 -D 'apiKey="hush2"' --define-macro=N=1,DBPASSWORD=hush3 \
        -Xcompiler -O2,-DAWS_SECRET=hush4 '-DSERVER="https://me:hush5@example.org"' -DID=hush6AbCdEfGh0123456789 -c key.cpp
    [[ $(last_call .error) == *hush1* ]] || fail "the compiler's error does not quote the value"
    nvcc-safe export >export.jsonl
    ok nvcc-safe report --trace trace.json --html page.html
    ! grep -o '.\{0,40\}hush.' export.jsonl trace.json page.html || fail "a secret is in a file that is made for sharing"
    ! grep -q BLOCK trace.json || fail "the trace holds the command line"

    ok nvcc-safe clean
    ok nvcc-safe import export.jsonl
    expect_equal "$(last_call '.argv[2:8] | join(" ")')" "${plain[*]} -DSERVICE_TOKEN=***"
    nvcc-safe export | cmp - export.jsonl
}

test_secrets_from_options_files_and_variables() {
    echo 'int value = SERVICE_TOKEN;' >key.cpp
    echo -DSERVICE_TOKEN=hush1 >options
    refused nvcc-safe -optf options -c key.cpp
    expect_err hush1
    refused nvcc-safe -Xcompiler @options -c key.cpp
    NVCC_APPEND_FLAGS=-DSERVICE_TOKEN=hush2 refused nvcc-safe run --summary summary.json -- nvcc -c key.cpp
    nvcc-safe export >export.jsonl
    ! grep -o '.\{0,40\}hush.' export.jsonl summary.json || fail "a secret is in a file that is made for sharing"
}

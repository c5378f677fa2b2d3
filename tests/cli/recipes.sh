# shellcheck shell=bash
# The recipes of docs/teams.md, run as they are written there.

# recipe HEADING: the first block of code under it.
recipe() {
    awk -v heading="# $1" '/^##/ { here = substr($0, length($0) - length(heading) + 1) == heading }
        here && /^```/ { if (inside++) exit; next } inside' "$ROOT/docs/teams.md" | grep .
}

copy_example() {
    need "$CMAKE"
    cp "$ROOT"/share/example/* .
    unset NVCC_SAFE_TARGETS
}

test_a_container_with_no_gpu() {
    copy_example
    recipe 'A container with no GPU' >steps
    ok bash -e steps
    expect_out 'sm_90: runs natively'
    expect_no_err no-gpu
    expect_equal "$(jq -c '[.status, .rules["dead-target"] > 0]' summary.json)" '[0,true]'
}

test_github_actions() {
    need_environment actionlint actionlint
    copy_example
    recipe 'GitHub Actions' >workflow.yml
    ok "$ENVIRONMENT/bin/actionlint" workflow.yml
    sed -n 's/^ *\(NVCC_SAFE_[A-Z]*\): /export \1=/p; s/^ *- run: //p' workflow.yml >steps
    printf '__global__ void tuned(int *v) {\n#if __CUDA_ARCH__ == 350\n*v = 1;\n#endif\n}\n' >>saxpy.cu
    # The build step fails on the warning, and the next one runs anyway.
    ok bash steps
    expect_err '.werror. is on'
    [[ ! -e build/saxpy ]] || fail "the program was built"
    expect_equal "$(jq -c '.runs[0].results | map([.ruleId, .locations[0].physicalLocation.artifactLocation.uri])' nvcc-safe.sarif)" \
        '[["empty-kernel","saxpy.cu"]]'
}

test_an_environment_module() {
    need_environment modules environment-modules
    mkdir modules
    recipe 'Environment modules' | sed "s,/opt/nvcc-safe,$BUILD," >modules/nvcc-safe
    write_kernel k.cu
    PATH=${PATH#"$BUILD/bin:"}
    eval "$(MODULEPATH=$PWD/modules PATH=$PATH:$ENVIRONMENT/bin "$ENVIRONMENT/bin/modulecmd" bash load nvcc-safe)"
    expect_equal "$(command -v nvcc-safe)" "$CUDACXX"
    ok "$CUDACXX" -arch=sm_35 -fatbin k.cu
    [[ $(codes_in k.fatbin) == *'sm_80 sm_90' ]] || fail "it has $(codes_in k.fatbin)"
}

# Starts a Redis server on a free port of this machine, and sets $redis to its address.
start_redis() {
    need redis-server python3
    local port
    port=$(python3 -c 'import socket; s = socket.socket(); s.bind(("127.0.0.1", 0)); print(s.getsockname()[1])')
    redis-server --bind 127.0.0.1 --port "$port" --save '' >"$WORK/redis.log" &
    redis_pid=$! redis=redis://127.0.0.1:$port
    wait_for grep -q 'Ready to accept' "$WORK/redis.log"
}

# make_machine NAME: an empty home, and a checkout of an old project whose toolkit is $NVCC_SAFE_NVCC.
make_machine() {
    rm -rf "${WORK:?}/$1"
    mkdir -p "$WORK/$1/checkout"
    cp "$ROOT/share/example/saxpy.cu" "$WORK/$1/checkout"
    # shellcheck disable=SC2016 # for make to expand
    echo 'saxpy.o: ; nvcc -arch=sm_35 -c $(CURDIR)/saxpy.cu -o $@' >"$WORK/$1/checkout/Makefile"
    touch -d '1 minute ago' "$WORK/$1/checkout"/*
    # ccache does not trust a file that was written in the last second.
    sleep 1
}

build_on() {
    recipe 'A shared cache' | sed "s,redis://cache.example.com,$redis," >"$WORK/steps"
    (cd "$WORK/$1/checkout" && HOME=$WORK/$1 bash -e "$WORK/steps")
}

stages_on() {
    HOME=$WORK/$1 last_call '.stages | length'
}

test_a_second_machine_is_served_from_remote_storage() {
    need ccache
    need_toolkit 12.9
    start_redis
    trap 'kill $redis_pid' EXIT
    export NVCC_SAFE_NVCC=$ENVIRONMENT/bin/nvcc NVCC_SAFE_TARGETS=90
    make_machine first
    make_machine second
    ok build_on first
    ok build_on second
    expect_equal "$(stages_on second)" 0
    cmp "$WORK"/{first,second}/checkout/saxpy.o
    grep -q NVCC_SAFE_GUARD "$WORK/second/checkout/saxpy.o" || fail "the object has no guard"

    make_machine second
    NVCC_SAFE_GUARD=off ok build_on second
    (($(stages_on second) > 0)) || fail "it got an object with a guard"
}

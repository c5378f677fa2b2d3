# shellcheck shell=bash
# What bare nvcc builds from a ported project computes the right answer on this machine's GPU.

# port_and_run: builds ./app through us, applies the patch, and runs what bare nvcc makes of it.
port_and_run() {
    need_gpu
    need patch
    export NVCC_SAFE_TARGETS=local
    ok nvcc-safe run -- make
    run nvcc-safe port
    expect_out "^--- "
    patch -s -p1 <"$WORK/out"
    ok make -B
    ok timeout 60 ./app
}

port_program() {
    cp "$ROOT/tests/gpu/behaviour/"{check.h,"$1"} .
    printf 'app:\n\tnvcc %s %s -o app\n' "$2" "$1" >Makefile
    port_and_run
}

test_an_old_project_stays_right() {
    cp -r "$ROOT/tests/gpu/port/old/." .
    port_and_run
}

test_fences_stay() {
    port_program mailbox.cu -arch=sm_35
}

test_loads_after_a_wait_stay_fresh() {
    port_program relay.cu -arch=sm_35
}

test_symbols_are_still_found() {
    port_program named_symbol.cu -arch=sm_35
}

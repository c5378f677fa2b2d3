# shellcheck shell=bash
# Build tools that start compilers without the C library, and cross builds.

use_go() {
    need_environment go go
    export PATH=$ENVIRONMENT/bin:$PATH CC=gcc CGO_ENABLED=1 GOFLAGS=-buildvcs=false GOTOOLCHAIN=local GOPROXY=off
    # Shared between runs, so that Go's own library is compiled only once.
    export GOCACHE=$ENVIRONMENTS/go-cache
    printf 'module sample\n\ngo 1.20\n' >go.mod
}

units() {
    nvcc-safe log --json | jq -sc 'map(select(.probe | not) | .unit) | sort'
}

test_what_go_generate_starts_is_caught_once() {
    use_go
    write_kernel k.cu
    cp k.cu by_path.cu
    cp k.cu by_us.cu
    mkdir own
    cp "$(type -P echo)" own/gcc
    cat >main.go <<END
package main

//go:generate nvcc -arch=sm_35 -ptx k.cu
//go:generate $NVCC -arch=sm_35 -ptx by_path.cu
//go:generate nvcc-safe -arch=sm_35 -ptx by_us.cu
//go:generate own/gcc only a namesake
func main() {}
END
    ok nvcc-safe run -- go generate
    expect_out '^only a namesake$'
    expect_equal "$(units)" '["by_path.cu","by_us.cu","k.cu"]'
    expect_err 'summary: 3 compiler calls, 3 repaired'
}

test_cgo_s_trial_compiles_are_no_failures_and_its_errors_are() {
    use_go
    local root
    root=$(toolkit_root)
    cat >main.go <<END
package main

// #cgo CFLAGS: -I$root/include -I$root/targets/$(uname -m)-linux/include
// #include <cuda_runtime_api.h>
import "C"

func main() { println(C.cudaSuccess, C.sizeof_struct_cudaDeviceProp, "$WORK") }
END
    ok nvcc-safe run --summary summary.json -- go build
    expect_equal "$(jq .failed summary.json)" 0
    expect_no_err 'failed: '
    echo 'int n = misspelt;' >wrong.c
    refused nvcc-safe run -- go build
    expect_err 'failed: .*wrong.c.*misspelt'
}

# There is no GPU in CI, so a stand-in answers for the driver's library.
test_a_cross_build_gets_no_local_gpu() {
    need clang
    mkdir driver
    cc -shared -fPIC -x c -o driver/libnvidia-ml.so.1 - <<'END'
int nvmlInit_v2(void) { return 0; }
int nvmlDeviceGetCount_v2(unsigned *count) { *count = 1; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, long *device) { *device = index; return 0; }
int nvmlDeviceGetCudaComputeCapability(long device, int *major, int *minor) { *major = 9; *minor = 0; return 0; }
END
    export LD_LIBRARY_PATH=$PWD/driver NVCC_SAFE_TARGETS=local
    # clang takes its target from the name that it is called by.
    local other=aarch64
    [[ $(uname -m) != aarch64 ]] || other=x86_64
    ln -s "$(command -v clang)" $other-linux-gnu-clang
    gpus() { nvcc-safe explain --json -- -arch=sm_87 -c absent.cu "$@" | jq -r '.gpus | join(" ")'; }
    expect_equal "$(gpus)" sm_90
    expect_equal "$(gpus -ccbin clang)" sm_90
    expect_equal "$(gpus -ccbin "$PWD/$other-linux-gnu-clang")" ''
    expect_equal "$(gpus -ccbin clang -Xcompiler --target=$other-linux-gnu)" ''
    expect_equal "$(NVCC_SAFE_TARGETS=local,80 gpus -ccbin "$PWD/$other-linux-gnu-clang")" sm_80
}

test_a_member_of_a_wheel_keeps_a_name_that_is_not_ascii() {
    need python3
    write_kernel k.cu
    "$NVCC" -arch=sm_80 -cubin k.cu
    python3 -c 'import zipfile; zipfile.ZipFile("p.whl", "w").write("k.cubin", "\u043a\u043e\u0434.cubin")'
    LC_ALL=C ok nvcc-safe inspect p.whl
    expect_out 'p.whl:код.cubin'
}

# A script counts the runs of gcc, and notes whether nvcc-safe had opened its log by then.
test_a_call_of_gcc_that_has_nothing_to_do_with_cuda_runs_once_and_unplanned() {
    mkdir bin
    # shellcheck disable=SC2016 # for the script to expand
    printf '#!/bin/sh\nls -l /proc/$PPID/fd | grep -c log.db >>runs\nexec %s "$@"\n' "$(command -v gcc)" >bin/gcc
    chmod +x bin/gcc
    echo 'int n;' >quiet.c
    echo '#warning of my own' >warns.c
    echo 'int n = misspelt;' >wrong.c
    echo 'int cudaCount;' >named.c
    ok nvcc-safe run -- sh -c 'bin/gcc -c quiet.c && bin/gcc -c warns.c && ! bin/gcc -c wrong.c'
    expect_err 'warning: #warning of my own'
    expect_err 'error: .*misspelt'
    expect_equal "$(xargs <runs) $(echo ./*.o)" '0 0 0 ./quiet.o ./warns.o'

    rm runs
    printf '[mine]\nreason = it is ours\ndriver = host\nargument = -DA\naction = drop\n' >own.rules
    ok nvcc-safe run -- bin/gcc -c named.c
    NVCC_SAFE_RULES=$PWD/own.rules ok nvcc-safe run -- bin/gcc -DA -c quiet.c
    expect_err '\[mine\]'
    ! grep -qx 0 runs || fail "a call that a rule could change ran before it was planned"
}

# shellcheck shell=bash
# Real errors stay errors, with one line for their cause and cure. `make check-reports` has many more.

# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

# advises RULE ARGS...
advises() {
    refused nvcc-safe "${@:2}"
    expect_err "^nvcc-safe: error: .* \[$1\]$"
    expect_err "^nvcc-safe: fix: .* \[$1\]$"
}

test_every_piece_of_advice_is_well_formed() {
    NVCC_SAFE_RULES=$(printf '%s,' "$ROOT"/share/advice/*) ok nvcc-safe config
    ok nvcc-safe rules --json
    expect_equal "$(jq -r 'select(.place | contains("/advice/")) | .name' "$WORK/out" | wc -l)" \
        "$(cat "$ROOT"/share/advice/*/*.rules | grep -c '^\[')"
    expect_equal "$(jq -r 'select((.place | contains("/advice/")) and .fix == null) | .name' "$WORK/out")" ""
}

test_a_cure_that_is_followed_works() {
    printf '__device__ int other();\n__global__ void k(int *x) { *x = other(); }\n' >k.cu
    advises separate-compilation -cubin k.cu
    expect_err 'NVCC_APPEND_FLAGS=-rdc=true'
    NVCC_APPEND_FLAGS=-rdc=true ok nvcc-safe -cubin k.cu
    NVCC_SAFE_SKIP=separate-compilation refused nvcc-safe -cubin k.cu
    expect_no_err nvcc-safe:
}

test_look_alikes_get_no_advice() {
    cat >k.cu <<'END'
int x = missing("ptxas fatal   : Unresolved extern function 'f'");
int y = threadIdx.w;
END
    refused nvcc-safe -ptx k.cu
    expect_no_err nvcc-safe:
    echo 'void cube(void), cudaLike(void); int main(void) { cube(); cudaLike(); }' >main.c
    refused nvcc-safe run -- gcc main.c
    expect_no_err '^nvcc-safe: fix: '
    refused nvcc-safe -v __cmake_determine_cuda
    expect_no_err nvcc-safe:
}

test_a_link_by_gcc() {
    echo 'void cudaFree(void); int main(void) { cudaFree(); }' >main.c
    advises missing-runtime run -- gcc main.c
    expect_err 'cause: the link lacks the CUDA runtime'
    find_toolkit
    echo 'int n; int get(void) { return n; }' >part.c
    gcc -fno-pic -c part.c
    advises position-independent run -- gcc -shared part.o -L"$LIBRARIES" -lcudart
}

test_the_headers_of_another_toolkit() {
    mkdir -p other/crt
    echo '#define CUDART_VERSION 11080' >other/cuda_runtime_api.h
    echo '#error of another toolkit' >other/cuda_runtime.h
    write_kernel k.cu
    advises foreign-headers -Iother -E k.cu
    expect_err 'headers of CUDA 11.8 in other,'
    rm other/cuda_runtime_api.h
    refused nvcc-safe -Iother -E k.cu
    expect_no_err nvcc-safe:
}

test_the_summary_says_where_an_unknown_error_lies() {
    echo 'int x = y;' >own.cpp
    refused nvcc-safe run -- nvcc -c own.cpp
    expect_err "no rule matches this error, which is in the project's own code"
    expect_err 'hint: NVCC_APPEND_FLAGS.*NVCC_SAFE_RULES'
    printf '#include <utility>\nstd::pair<int, void> wrong;\n' >system.cpp
    refused nvcc-safe run -- nvcc -c system.cpp
    expect_err 'which is in a system header'
    echo 'void gone(); int main() { gone(); }' >link.cpp
    refused nvcc-safe run -- nvcc link.cpp
    expect_err 'which is in the link'
}

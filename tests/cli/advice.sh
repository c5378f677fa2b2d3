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
    NVCC_SAFE_SKIP=toolkit-paths advises foreign-headers -Iother -E k.cu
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

test_a_header_of_a_lost_toolkit_by_its_full_path() {
    echo "#include \"$PWD/cuda-5.5/include/cuda_runtime.h\"" >a.c
    refused nvcc-safe run -- gcc -c a.c
    expect_err '\[absolute-toolkit-header\]'
    echo "#include \"$PWD/barracuda/include/fish.h\"" >a.c
    refused nvcc-safe run -- gcc -c a.c
    expect_no_err absolute-toolkit-header
}

test_advice_where_mpi_is_not_found() {
    echo '#include <mpi.h>' >a.c
    refused nvcc-safe -Xcompiler -nostdinc -c a.c
    expect_err 'mpicc -show.*missing-mpi'
    echo '#include <my_mpi.h>' >b.c
    refused nvcc-safe -c b.c
    expect_no_err missing-mpi
}

test_advice_for_architectures_that_a_project_left_empty() {
    need cmake
    local file
    for file in Other Cuda; do
        # shellcheck disable=SC2016 # for CMake to expand
        echo 'string(REGEX REPLACE " " ";" ARCH ${ARCH})' >$file.cmake
        printf 'cmake_minimum_required(VERSION 3.10)\nproject(p NONE)\ninclude(%s.cmake)\n' $file >CMakeLists.txt
        refused nvcc-safe run -- "$CMAKE" .
        [[ $file == Cuda ]] || expect_no_err cmake-empty-variable
    done
    expect_err 'empty in Cuda.cmake:1.*cmake-empty-variable'
}

test_advice_for_a_release_that_pkg_config_is_asked_for() {
    echo 'PKG_CHECK_MODULES([CUDA], [cudart-6.5])' >configure.ac
    refused nvcc-safe run -- false
    expect_err 'CUDA_LIBS.*pkg-config-version'
    ok nvcc-safe run -- true
    expect_no_err pkg-config-version
    echo 'PKG_CHECK_MODULES([GTK], [gtk-3.0 cudart])' >configure.ac
    refused nvcc-safe run -- false
    expect_no_err pkg-config-version
}

test_advice_for_a_version_that_was_read_from_a_library_s_name() {
    echo 'int major = CUDA_MAJOR;' >a.cpp
    refused nvcc-safe -DCUDA_MAJOR=so -c a.cpp
    expect_err 'CUDA_VERSION=[0-9.]+ \[version-from-library-name\]'
    echo 'int major = so;' >a.cpp
    refused nvcc-safe -DCUDA_MAJOR=9 -c a.cpp
    expect_no_err version-from-library-name
}

test_advice_for_a_warning_that_may_be_right() {
    echo 'int g(int); int f(int a) { int b; if (g(a)) b = g(1); g(2); return g(b); }' >a.cpp
    refused nvcc-safe -arch=sm_35 -O2 -Xcompiler -Wall,-Werror -c a.cpp
    expect_err 'Wno-error=maybe-uninitialized .*\[old-warning-made-error\]'
    refused nvcc-safe -arch=sm_90 -O2 -Xcompiler -Wall,-Werror -c a.cpp
    expect_no_err old-warning-made-error
}

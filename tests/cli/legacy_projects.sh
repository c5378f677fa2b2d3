# shellcheck shell=bash
# Kinds of fault that real projects showed.
# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

write_c_pair() {
    echo 'int count; void bump(void); int main(void) { bump(); return count != 1; }' >main.c
    echo "$1 void bump(void) { *(int *)&count += 1; }" >other.c
    gcc -fno-common -c main.c other.c
}

test_a_variable_that_c_units_have_in_common() {
    write_c_pair 'int count;'
    repairs common-variables -arch=sm_35 main.o other.o -o app
    expect_err 'warning: .*merged into one variable'
    ok ./app
    ar rc libother.a other.o
    repairs common-variables -arch=sm_35 main.o -L. -lother -o app
    ok ./app
}

test_gcc_links_common_variables_where_an_object_is_old() {
    find_toolkit
    write_c_pair 'int count;'
    echo '__global__ void k(int *p) { *p = 1; }' >k.cu
    local link=(gcc main.c other.o k.o -L"$LIBRARIES" "-Wl,-rpath,$LIBRARIES" -lcudart -lstdc++ -o app)
    ok nvcc-safe -arch=sm_90 -c k.cu
    refused nvcc-safe run -- "${link[@]}"
    expect_err 'common-variables is for older code'
    expect_no_err 'undone'
    ok nvcc-safe -arch=sm_35 -c k.cu
    repairs_host common-variables "${link[@]}"
    ok ./app
    refused nvcc-safe run -- "${link[@]}" -fno-common
    echo 'int count[8]; int main(void) {}' >main.c
    refused nvcc-safe run -- "${link[@]}"
    expect_err 'multiple definition.*count'
}

test_a_host_unit_that_names_no_toolkit_is_repaired_in_a_cuda_project() {
    mkdir -p project/host project/gpu/kernels
    echo 'void f() throw(int) {}' >project/host/old.cpp
    touch project/gpu/kernels/k.cu
    refused nvcc-safe run -- g++ -c project/host/old.cpp
    touch project/Makefile
    repairs_host std-too-new g++ -c project/host/old.cpp
    refused nvcc-safe run -- sh -c 'g++ -c project/host/old.cpp 2>/dev/null'
    nvcc-safe run -- g++ -c project/host/old.cpp 2>/dev/null || fail 'a silent run is no probe'
    mkdir project/host/.git
    refused nvcc-safe run -- g++ -c project/host/old.cpp
    rm -r project/host/.git project/gpu/kernels/k.cu
    refused nvcc-safe run -- g++ -c project/host/old.cpp
}

test_a_header_of_a_lost_toolkit_by_its_full_path() {
    echo "#include \"$PWD/cuda-5.5/include/cuda_runtime.h\"" >a.c
    refused nvcc-safe run -- gcc -c a.c
    expect_err '\[absolute-toolkit-header\]'
    echo "#include \"$PWD/barracuda/include/fish.h\"" >a.c
    refused nvcc-safe run -- gcc -c a.c
    expect_no_err absolute-toolkit-header
}

# The overload is hidden from the host pass, where the toolkit still has a rival for it.
write_double_shuffle() {
    cat >k.cu <<'EOF'
#if __CUDA_ARCH__ >= 300
__device__ double __shfl_down(double v, unsigned d) {
    return __hiloint2double(__shfl_down(__double2hiint(v), d), __shfl_down(__double2loint(v), d));
}
__device__ double next(double v) { return __shfl_down(v, 1); }
#else
__device__ double next(double v) { return v; }
#endif
__global__ void k(double *p) { p[threadIdx.x] = next(p[threadIdx.x]); }
EOF
}

test_an_overloaded_shuffle_does_not_call_itself() {
    write_double_shuffle
    ok "$NVCC" -arch=sm_75 -ptx k.cu -o bare.ptx
    expect_equal "$(grep -c shfl.sync.down bare.ptx)" 0
    ok nvcc-safe -arch=sm_75 -ptx k.cu
    expect_rule overloaded-shuffles
    expect_equal "$(grep -c shfl.sync.down k.ptx)" 2

    sed -i '1a __device__ int __shfl_down(int, unsigned);' k.cu
    sed -i '$a __device__ int __shfl_down(int v, unsigned d) { return __shfl_down_sync(~0u, v, d); }' k.cu
    ok nvcc-safe -arch=sm_75 -ptx k.cu
    expect_no_err nvcc-safe
}

test_a_shuffle_of_the_project_s_own_type_goes_to_its_overload() {
    cat >k.cu <<'EOF'
__device__ uint2 __shfl(uint2 v, unsigned lane, unsigned width) {
    return make_uint2(__shfl((int)v.x, lane, width), __shfl((int)v.y, lane, width));
}
__global__ void k(uint2 *p) { *p = __shfl(*p, threadIdx.x + 1, 8); p->x += __shfl_xor(1, 1); }
EOF
    repairs warp-intrinsics -arch=sm_35 -ptx k.cu
    expect_equal "$(grep -c shfl.sync.idx k.ptx)" 2
}

test_the_summary_does_not_blame_a_program_that_asks_for_the_gpu() {
    echo 'int main(void) { return 3; }' >ask.c
    refused nvcc-safe run -- sh -c 'nvcc --run ask.c; exit 1'
    expect_err 'summary: .* 0 failed'
    expect_err 'failed outside its CUDA calls'
    echo 'int main(void) { return missing; }' >ask.c
    refused nvcc-safe run -- sh -c 'nvcc --run ask.c; exit 1'
    expect_err 'summary: .* 1 failed'
}

test_other_double_definitions_stay_errors() {
    local other
    for other in 'int count = 5;' 'int count[8];'; do
        write_c_pair "$other"
        refused nvcc-safe -arch=sm_35 main.o other.o -o app
        expect_err 'multiple definition.*count'
        expect_err defined-twice
    done
    write_c_pair 'int count;'
    refused nvcc-safe -arch=sm_90 main.o other.o -o app
    echo '__thread int count;' | tee first.c >second.c
    gcc -c first.c second.c
    refused nvcc-safe -arch=sm_35 -shared first.o second.o -o threads.so
    expect_err 'multiple definition.*count'
    echo 'int count; extern "C" void bump() {}' >other.cpp
    g++ -c other.cpp
    refused nvcc-safe -arch=sm_35 main.o other.o -o app
}

test_a_common_variable_never_yields_to_an_input_that_was_not_read() {
    echo 'int table = 7; void a(void), b(void); int main(void) { a(); b(); }' >main.c
    echo 'double table[100]; void a(void) {}' >a.c
    echo 'double table[100]; void b(void) {}' >b.c
    gcc -fno-common -c main.c a.c b.c
    mkdir far
    ar rc far/libmain.a main.o
    ar rc libboth.a a.o b.o
    LIBRARY_PATH=$PWD/far refused nvcc-safe -arch=sm_35 -lmain libboth.a -o app
    expect_err 'multiple definition.*table'
}

test_a_project_s_own_text_for_a_status() {
    need_header cusparse.h
    local own='static const char *cusparseGetErrorString(cusparseStatus_t s) { return "own"; }'
    local main='int main(void) { return *cusparseGetErrorString(CUSPARSE_STATUS_SUCCESS) != 111; }'
    printf '#include <cusparse.h>\n%s\n%s\n' "$own" "$main" | tee own.c >own.cpp
    printf '#include <cusparse.h>\nnamespace n { %s }\nusing namespace n;\n%s\n' "$own" "$main" >spaced.cu
    local file
    printf '#include <cusparse.h>\n%s\n%s\n%s\n' "$own" \
        'struct result { operator cusparseStatus_t() { return CUSPARSE_STATUS_SUCCESS; } };' \
        "${main/CUSPARSE_STATUS_SUCCESS/result()}" >converts.cpp
    for file in own.c own.cpp converts.cpp; do
        repairs_host own-status-text gcc -I"$INCLUDE" "$file" -o own
        ok ./own
    done
    repairs own-status-text -ptx spaced.cu
}

test_a_wrong_call_for_the_text_of_a_status() {
    need_header cusparse.h
    printf '#include <cusparse.h>\nconst char *f() { return cusparseGetErrorString("a", 2); }\n' >wrong.cpp
    refused nvcc-safe -c wrong.cpp
    expect_no_err own-status-text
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

test_a_library_before_its_users() {
    find_toolkit
    echo 'int cudaGetLastError(void); int main(void) { return cudaGetLastError() < 0; }' >main.c
    ! gcc -L"$LIBRARIES" -lcudart main.c 2>/dev/null || skip "this gcc keeps every library"
    repairs_host early-runtime gcc -L"$LIBRARIES" -lcudart main.c
    echo 'int cufftPlan1d(void) { return 0; }' | gcc -shared -o libcufft.so -x c -
    sed s/cudaGetLastError/cufftPlan1d/g main.c >plan.c
    repairs_host early-library gcc -L. -L"$LIBRARIES" -lcufft plan.c -lcudart
    repairs_host early-runtime gcc -L. -L"$LIBRARIES" -lcudart main.c -lcufft
    expect_no_err early-library
    refused nvcc-safe run -- gcc -Wl,--as-needed -L"$LIBRARIES" -lcudart main.c
    expect_err 'lcudart after'
    sed -i s/cudaGetLastError/cudaMisspelt/g main.c
    refused nvcc-safe run -- gcc -L"$LIBRARIES" -lcudart main.c
    expect_err 'undefined.*cudaMisspelt'
}

test_the_static_runtime_before_its_users() {
    find_toolkit
    echo 'int cudaPeekAtLastError(void); int main(void) { return cudaPeekAtLastError() < 0; }' >main.c
    gcc -c main.c
    repairs_host early-static-runtime gcc "$LIBRARIES/libcudart_static.a" main.o -ldl -lrt -lpthread
    ok nvcc-safe run -- gcc main.o "$LIBRARIES/libcudart_static.a" -ldl -lrt -lpthread
    expect_no_err early-static-runtime
    sed -i s/cudaPeekAtLastError/cudaMisspelt/g main.c
    refused nvcc-safe run -- gcc "$LIBRARIES/libcudart_static.a" main.c -ldl -lrt -lpthread
    expect_err 'undefined.*cudaMisspelt'
}

test_a_pointer_s_memory_type_can_be_set() {
    cat >set.c <<'EOF'
#include <cuda_runtime_api.h>
struct own { int memoryType, type; };
int main(void) {
    struct cudaPointerAttributes a = {0};
    struct own o = {0, 0};
    a.memoryType = cudaMemoryTypeDevice;
    o.memoryType = 7;
    return !(a.memoryType == cudaMemoryTypeDevice && o.memoryType == 7 && !o.type);
}
EOF
    ok nvcc-safe set.c -o set
    ok ./set
}

test_a_project_s_own_nvtx_macros_beside_cub() {
    need_header nvtx3/nvToolsExt.h
    printf '#define nvtxRangePushA(a)\n#define nvtxRangePop()\n#include <thrust/fill.h>\n' >k.cu
    ok nvcc-safe -E k.cu -o k.ii
    "$NVCC" -E k.cu -o k.ii 2>/dev/null && skip 'this Thrust does not include NVTX'
    expect_rule own-nvtx-macros
    printf '#define nvtxRangePop()\n#include <nvtx3/nvToolsExt.h>\n' >k.cu
    refused nvcc-safe -E k.cu -o k.ii
}

test_a_build_that_clears_its_environment_is_in_the_summary() {
    echo 'int f(void) { return 0; }' >a.c
    ok env -u NVCC_SAFE_DIR XDG_CACHE_HOME="$PWD/cache" nvcc-safe run -- env -i PATH="$PATH" nvcc -c a.c
    expect_err 'summary: 1 compiler call'
}

test_a_host_unit_is_as_old_as_the_targets_of_its_project() {
    printf '#include <new>\nvoid f() { try { throw 1; } catch (std::bad_alloc) {} }\n' >a.cpp
    touch k.cu
    local compile=(g++ -std=c++11 -Wall -Werror -c a.cpp)
    echo 'ARCH = -arch=sm_35 -gencode arch=compute_80,code=sm_80' >Makefile
    refused nvcc-safe run -- "${compile[@]}"
    expect_err '  fix: .*\[newer-warnings\]'
    expect_no_err 'no rule matches'
    echo '# sm_35 was dropped' >Makefile
    refused nvcc-safe run -- "${compile[@]}"
    echo 'ARCH = -arch=sm_35' >Makefile
    repairs_host newer-warnings "${compile[@]}"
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

test_lost_properties_in_a_class_that_derives_from_the_struct() {
    need_cuda 13.0
    find_toolkit
    cat >heir.cpp <<'EOF'
#include <cuda_runtime_api.h>
struct heir : cudaDeviceProp { int rate() const { return clockRate; } };
struct own : cudaDeviceProp { int computeMode; int mode() const { return computeMode; } };
int main() {
    heir h = heir();
    own o = own();
    o.computeMode = 3;
    h.clockRate = 7;
    const cudaDeviceProp &base = h;
    return !(h.rate() == 7 && (&h)->clockRate == 7 && base.clockRate == 7 && o.mode() == 3);
}
EOF
    cp heir.cpp heir.cu
    repairs inherited-properties heir.cu -o heir
    ok ./heir
    repairs_host inherited-properties g++ -I"$INCLUDE" -c heir.cpp
    expect_no_err warning
    sed -i '1a int clockRate;' heir.cpp
    ok nvcc-safe run -- g++ -I"$INCLUDE" -c heir.cpp
    expect_err 'warning: .*write this->clockRate'
    echo 'struct stranger { int rate() const { return clockRate; } };' >stranger.cu
    refused nvcc-safe -c stranger.cu
    expect_err 'stranger.cu.*"clockRate" is undefined'
}

test_a_foreseen_repair_that_clashes_is_taken_back() {
    mkdir -p pack/include system
    printf '[twice]\nreason = it is gone\ndriver = nvcc host\nsource = \\btwice\\b\naction = include twice.h\n' >pack/twice.rules
    echo 'inline int twice(int x) { return x + x; }' | tee pack/include/twice.h >system/library.h
    printf '#include <library.h>\nint f() { return twice(1); }\n' | tee a.cu >a.cpp
    export NVCC_SAFE_RULES=$PWD/pack
    ok nvcc-safe -isystem system -ptx a.cu
    expect_no_err twice
    ok nvcc-safe run -- g++ -isystem system -c a.cpp
    : >system/library.h
    repairs twice -isystem system -ptx a.cu
}

# shellcheck shell=bash
# Repairs of linkage, libraries, options and the choice of host compiler.
# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

test_a_kernel_template_that_another_unit_defines() {
    need_cuda 13.0
    find_toolkit
    cat >k.cu <<'END'
template <class T> __global__ void twice(T *v) { *v += *v; }
template __global__ void twice<float>(float *);
END
    cat >main.cu <<'END'
template <class T> __global__ void twice(T *v);
int main(int argc, char **) { if (argc > 5) twice<float><<<1, 1>>>(nullptr); }
END
    ok nvcc-safe -c k.cu main.cu
    cp k.o before.o
    repairs template-stubs k.o main.o -o app
    expect_no_err '^nvcc-safe: fix: '
    ok ./app
    cmp k.o before.o
    ar cr libk.a k.o
    repairs_host template-stubs g++ main.o -L. -lk -L"$LIBRARIES" -lcudart_static -ldl -lrt -pthread
    expect_equal "$(ls "$TMPDIR")" ''
}

test_kernels_of_a_shared_library() {
    need_cuda 13.0
    write_kernel k.cu
    echo '__global__ void bump(int *); int main(int n, char **) { if (n > 5) bump<<<1, 1>>>(0); }' >main.cu
    ok nvcc-safe -arch=sm_35 -shared -Xcompiler -fPIC k.cu -o libk.so
    expect_rule old-linkage
    refuses hidden-kernel main.cu -L. -lk
    ok nvcc-safe -arch=sm_35 main.cu -L. -lk
}

test_gcc_links_an_object_of_nvcc() {
    need_cuda 13.0
    find_toolkit
    write_kernel k.cu
    echo 'int main(void) { return 0; }' >main.c
    "$NVCC" -c k.cu
    repairs_host 'toolkit-libraries cxx-runtime' gcc main.c k.o -L/usr/local/cuda-7.5/lib64 -lcudart
    ok ./a.out
}

test_removed_libraries() {
    echo 'int main(void) { return 0; }' >main.c
    repairs removed-libraries main.c -lcutil_x86_64 -lcublas_device
    echo 'int cutReadFilef(void); int main(void) { return cutReadFilef(); }' >uses.c
    refused nvcc-safe uses.c -lcutil
    expect_err 'undefined.*cutReadFilef'
}

test_libraries_that_were_split_or_are_only_shared() {
    echo 'int main(void) { return 0; }' >main.c
    local name
    for name in nppi{al,cc,dei,f,g,m,st,su,tc} nppnew; do ar cr "lib$name.a"; done
    repairs 'npp-images static-libraries' main.c -L. -lnppi -lnppnew_static
}

test_the_static_cublas_needs_a_second_library() {
    echo 'int cublasLtCreate(void); int cublasCreate(void) { return cublasLtCreate(); }' >blas.c
    echo 'int cublasLtCreate(void) { return 0; }' >lt.c
    echo 'int cublasCreate(void); int main(void) { return cublasCreate(); }' >main.c
    gcc -c blas.c lt.c
    ar cr libcublas_static.a blas.o
    ar cr libcublasLt_static.a lt.o
    repairs cublas-lt main.c -L. -lcublas_static
}

test_a_link_with_the_driver_on_a_machine_without_one() {
    find_toolkit
    echo 'int main(void) { return 0; }' >main.c
    [[ -e $LIBRARIES/stubs/libcuda.so ]] || skip "this toolkit is installed without the driver's stub"
    unset LIBRARY_PATH
    ! gcc main.c -lcuda 2>/dev/null || skip "a driver is installed"
    repairs_host driver-library gcc main.c -lcuda
}

test_removed_options() {
    write_kernel k.cu
    repairs 'removed-options ptxas-abi gpu-name' --gpu-name sm_80 -Xopencc -O2 --host-compilation C++ -nvvm -Xptxas -v,-abi=no -cubin k.cu
    expect_err 'ptxas info'
}

test_strict_warnings_in_the_toolkit_s_headers() {
    ! toolkit_is_packaged || skip "gcc does not warn about system headers"
    write_kernel k.cu
    repairs toolkit-undef -Xcompiler -Werror=undef -E k.cu -o k.ii
}

# No such compiler is at hand, so the stand-in is the real one with a later number.
test_a_host_compiler_that_is_too_new() {
    mkdir new
    cat >new/gcc <<END
#!/bin/sh
[ "\$1" != -dumpversion ] || exec echo 99
exec $(command -v gcc) -U__GNUC__ -D__GNUC__=99 "\$@"
END
    chmod +x new/gcc
    write_kernel k.cu
    repairs host-compiler -ccbin new/gcc -c k.cu
    expect_err 'used /.*g\+\+'
    ! toolkit_is_packaged || return 0

    local tool
    for tool in sh cat; do ln -s "$(command -v $tool)" new; done
    refused env PATH="$PWD/new" NVCC_SAFE_NVCC="$NVCC" "$BUILD/bin/nvcc-safe" -E k.cu
    expect_err 'install g\+\+-[0-9]+'
}

test_a_host_compiler_that_is_gone() {
    write_kernel k.cu
    repairs missing-host-compiler -ccbin g++-4.8 -E k.cu -o k.ii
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

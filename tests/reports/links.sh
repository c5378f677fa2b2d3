# shellcheck shell=bash
# Links that fail.

# shellcheck source=tests/reports/lib.sh
. "$ROOT/tests/reports/lib.sh"

write_library_that_needs_the_driver() {
    find_toolkit
    ! gcc -shared -lcuda 2>/dev/null || skip "a driver is installed"
    echo "int $1(); int f(void) { return $1(); }" | gcc -xc -shared -fPIC - -L"$LIBRARIES/stubs" -lcuda -o libuser.so
    echo 'int f(void); int main(void) { return f(); }' >main.c
}

test_ddemidov_amgcl_232() {
    find_toolkit
    echo '__global__ void a() {} __global__ void k() { a<<<1, 1>>>(); } int main() {}' >main.cu
    nvcc -dc main.cu
    nvcc -dlink main.o -o link.o
    helps cudadevrt g++ main.o link.o -L"$LIBRARIES" -lcudart
}

test_wpybtw_skywalker_6() {
    find_toolkit
    write_program
    nvcc -dc main.cu
    helps dlink g++ main.o -L"$LIBRARIES" -lcudart
}

test_andybnact_gpu_comcot_1() {
    write_program
    nvcc -c main.cu
    helps -lcudart g++ main.o
}

test_lbann_lbann_643() {
    echo 'int cuCtxGetDevice(int *); int f(int *d) { return cuCtxGetDevice(d); }' | gcc -xc -shared -fPIC - -o libal.so
    echo 'int f(int *); int main(void) { return f(0); }' >main.c
    helps '-lcuda\b' gcc main.c ./libal.so
}

test_nahmedraja_gasal2_13() {
    find_toolkit
    echo 'int cudaHostAlloc(), cudaFreeHost(); int f(void) { return cudaHostAlloc() + cudaFreeHost(); }' >part.c
    gcc -c part.c
    ar rc libpart.a part.o
    echo 'int f(void); int main(void) { return f(); }' >main.c
    helps 'lcudart after' gcc main.c -Wl,--as-needed -L"$LIBRARIES" -L. -lcudart -lpart
}

test_bazel_contrib_rules_cuda_416() {
    echo 'extern __device__ int state; __global__ void k() { state++; }' >k.cu
    nvcc -dc k.cu
    helps 'library.* to the link' nvcc -dlink k.o
}

test_extremeflow_neko_2129() {
    find_toolkit
    write_program
    nvcc -c main.cu
    cures gcc main.o -L"$LIBRARIES" -lcudart
}

test_clab_dynet_74() {
    write_kernel k.cu
    nvcc -dc -Xcompiler -fPIC k.cu
    nvcc -dlink -Xcompiler -fno-pic k.o -o link.o
    find_toolkit
    helps fPIC g++ -shared k.o link.o "$LIBRARIES/libcudart.so"
}

test_src_d_minhashcuda_18() {
    echo '__global__ void k() {} int n; void f() { n++; k<<<1, 1>>>(); }' >k.cu
    nvcc -c k.cu
    find_toolkit
    helps 'Xcompiler.-fPIC' g++ -shared k.o "$LIBRARIES/libcudart_static.a"
}

test_cudpp_cudpp_65() {
    echo 'template <class T> struct Min { __device__ T identity() const; };
template <> __device__ int Min<int>::identity() const { return 1; }' | tee a.cu >b.cu
    helps inline nvcc -shared -Xcompiler -fPIC a.cu b.cu
}

test_vernamlab_cuhe_29() {
    echo 'int n; int *f(void) { return &n; }' >ntl.c
    gcc -fno-pic -c ntl.c
    ar rc libntl.a ntl.o
    find_toolkit
    helps 'libntl.*fPIC' g++ -shared -Wl,--whole-archive libntl.a -Wl,--no-whole-archive "$LIBRARIES/libcudart.so"
}

test_ggml_org_llama_cpp_7508() {
    echo 'int main() {}' >main.cpp
    cures g++ main.cpp -lcuda
}

test_alexeyab_darknet_6093() {
    write_library_that_needs_the_driver cuCtxGetCurrent
    helps 'allow-shlib-undefined|stubs' gcc main.c ./libuser.so
}

test_flashlight_flashlight_256() {
    write_library_that_needs_the_driver cuEventCreate
    helps 'allow-shlib-undefined|stubs' gcc main.c ./libuser.so
}

test_cvcuda_cv_cuda_242() {
    find_toolkit
    printf 'version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 1\n' >libstub.so
    echo 'int main() {}' >main.cpp
    helps 'lfs' g++ main.cpp ./libstub.so "$LIBRARIES/libcudart.so"
}

# glibc had dlsym in a library of its own until 2.34.
test_nvlabs_instant_ngp_884() {
    need_environment gcc-11-glibc-2.17 gxx_linux-64=11 sysroot_linux-64=2.17
    find_toolkit
    echo 'void *dlsym(); int main(void) { return !dlsym(0, "f"); }' >main.c
    helps -ldl "$ENVIRONMENT/bin/x86_64-conda-linux-gnu-gcc" main.c -L"$LIBRARIES" -lcudart
}

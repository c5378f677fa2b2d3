# shellcheck shell=bash
# Toolkits that are incomplete, mixed, or not where the build looks.

# shellcheck source=tests/reports/lib.sh
. "$ROOT/tests/reports/lib.sh"

# The toolkit stays where NVIDIA's installer put it.
without_nvcc_on_path() {
    [[ -x /usr/local/cuda/bin/nvcc && ! -e /usr/bin/nvcc ]] || skip "it takes a toolkit in /usr/local/cuda alone"
    PATH=$BUILD/bin:/usr/bin:/bin
}

test_nvidia_nvvl_99() {
    write_kernel k.cu
    cp "$NVCC" copy-of-nvcc
    add_program nvcc "$PWD/copy-of-nvcc"
    helps 'copied|real bin/nvcc' nvcc -ptx k.cu
}

test_rogerdahl_cuda_benoit_1() {
    mkdir -p partial/bin
    ln -s "$NVCC" partial/bin
    cmake_project C 'find_package(CUDA REQUIRED)'
    helps 'cudart-dev|CUDA_TOOLKIT_ROOT_DIR' cmake -B build -DCUDA_TOOLKIT_ROOT_DIR="$PWD/partial" \
        -DCMAKE_FIND_USE_SYSTEM_ENVIRONMENT_PATH=OFF -DCMAKE_MAKE_PROGRAM="$(command -v make)" -DCMAKE_C_COMPILER="$(command -v cc)"
}

test_ihaque_memtestg80_15() {
    need_toolkit 12.9
    local newer=$ENVIRONMENT/targets/x86_64-linux/lib
    with_toolkit 12.0
    write_program
    helps 'newer toolkit' nvcc -rdc=true main.cu -L"$newer"
}

test_leelachesszero_lc0_312() {
    write_kernel k.cu
    mkdir bin
    ln -s "$NVCC" bin/nvcc
    helps 'linked out|real bin/nvcc' bin/nvcc -ptx k.cu
}

test_dmlc_mshadow_127() {
    echo '#include <cuda.h>' >basic.cpp
    cures g++ -std=c++11 -c basic.cpp
}

test_eyalroz_cuda_api_wrappers_252() {
    with_toolkit 12.0
    find_toolkit
    echo '#include <nvrtc.h>' >f.cpp
    helps nvrtc-dev g++ -I"$INCLUDE" -c f.cpp
}

test_jyh2986_active_shift_tf_4() {
    echo '#include "cuda/include/cuda.h"' >k.cu
    helps 'CPATH|-I|link named' nvcc -E k.cu
}

test_cudpp_cudpp_71() {
    printf '#include <cuda_runtime.h>\n#include <builtin_types.h>\n' >cutil.cpp
    cures g++ -c cutil.cpp
}

test_flatironinstitute_cufinufft_148() {
    without_nvcc_on_path
    write_kernel k.cu
    cures sh -c 'nvcc -std=c++14 -ccbin=g++ -arch=sm_70 -gencode=arch=compute_35,code=sm_35 -Xcompiler "-fPIC -std=c++14" -dc k.cu'
}

test_chrischoy_pytorch_knn_cuda_6() {
    without_nvcc_on_path
    write_kernel k.cu
    echo 'all: ; nvcc -c -o k.so k.cu -x cu -Xcompiler -fPIC -shared' >Makefile
    cures make
}

test_microway_gpu_burn_8() {
    write_kernel k.cu
    cures sh -c '/bin/nvcc -gencode=arch=compute_20,code=sm_20 -gencode=arch=compute_35,code=compute_35 -I/include --fatbin k.cu'
}

test_kitware_fletch_507() {
    echo 'int main(void) { return 0; }' >main.c
    # shellcheck disable=SC2016 # for CMake to expand
    cmake_project C 'find_package(CUDA REQUIRED)' 'add_executable(main main.c)' 'target_link_libraries(main ${CUDA_CUDA_LIBRARY})'
    helps stubs cmake -B build
}

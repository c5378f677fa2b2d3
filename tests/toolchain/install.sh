# shellcheck shell=bash
# Whole installs from conda-forge, each a download of up to a gigabyte or more.

# install_and_build VERSION
install_and_build() {
    need micromamba
    export MAMBA_ROOT_PREFIX=${MAMBA_ROOT_PREFIX:-$USERS_HOME/.local/share/mamba} NVCC_SAFE_CUDA=$1
    unset LD_LIBRARY_PATH
    ok nvcc-safe toolchain install --yes "$1"
    cat >k.cu <<'END'
#include <cublas_v2.h>
#include <thrust/device_vector.h>
#include <thrust/reduce.h>
int main()
{
    int version = 0, gpus = 0;
    cublasGetProperty(MAJOR_VERSION, &version);
    if (version != CUDART_VERSION / 1000)
        return 1;
    if (cudaGetDeviceCount(&gpus) != cudaSuccess)
        return 77;
    const thrust::device_vector<int> ones(100, 1);
    return thrust::reduce(ones.begin(), ones.end()) != 100;
}
END
    NVCC_SAFE_TARGETS=local ok nvcc-safe run -- nvcc k.cu -lcublas -o program
    ok_on_gpu ./program
}

test_cuda_12_0() { install_and_build 12.0; }
test_cuda_12_9() { install_and_build 12.9; }
test_cuda_13_0() { install_and_build 13.0; }
test_cuda_13_2() { install_and_build 13.2; }

# shellcheck shell=bash
# Names that this release of a library does not have.

# shellcheck source=tests/reports/lib.sh
. "$ROOT/tests/reports/lib.sh"

test_nvlabs_parrot_7() {
    with_toolkit 12.9
    printf '#include <thrust/version.h>\nnamespace thrust {}\nauto tag = thrust::default_init;\n' >k.cu
    helps 'newer toolkit|CUDA 13' nvcc -ptx k.cu
}

test_amusementclub_vs_dfttest2_10() {
    need_header cufft.h
    printf '#include <cufft.h>\nint f(cufftResult r) { return r == CUFFT_PARSE_ERROR || r == CUFFT_INCOMPLETE_PARAMETER_LIST; }\n' >f.cpp
    cures g++ -std=c++20 -I"$INCLUDE" -c f.cpp
}

test_opencv_opencv_25461() {
    need_header cudnn.h
    printf '#include <cudnn.h>\nauto set = cudnnSetRNNDescriptor_v6;\n' >rnn.cpp
    helps 'cuDNN' g++ -I"$INCLUDE" -c rnn.cpp
}

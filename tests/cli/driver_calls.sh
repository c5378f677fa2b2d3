# shellcheck shell=bash
# Our declarations of NVIDIA's driver, against NVIDIA's own.

test_the_drivers_headers_agree_with_ours() {
    need_environment nvml-12.9 cuda-version=12.9 cuda-nvml-dev
    local folders=("$ENVIRONMENT"/targets/*/include)
    need_toolkit 12.9
    folders+=("$ENVIRONMENT"/targets/*/include)
    cp "$ROOT/wrapper/survey/driver_calls.h" .
    cat >both.c <<'END'
#include <cuda.h>
#include <nvml.h>
#include "driver_calls.h"
#define SAME(ours, theirs) _Static_assert((int)ours == (int)theirs, #ours)
SAME(NVML_NO_DRIVER, NVML_ERROR_DRIVER_NOT_LOADED);
SAME(CUDA_STUB_LIBRARY, CUDA_ERROR_STUB_LIBRARY);
SAME(CUDA_NO_DEVICE, CUDA_ERROR_NO_DEVICE);
SAME(CAPABILITY_MAJOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR);
SAME(CAPABILITY_MINOR, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR);
END
    ok gcc -fsyntax-only "${folders[@]/#/-I}" both.c
    sed -i 's/cuDeviceGet(int \*/cuDeviceGet(long */' driver_calls.h
    refused gcc -fsyntax-only "${folders[@]/#/-I}" both.c
    expect_err 'conflicting types for .*cuDeviceGet'
}

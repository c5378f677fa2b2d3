# shellcheck shell=bash
# A unit's age, by its project and by the libraries that it uses.
# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

test_a_unit_that_fails_takes_the_age_of_its_project() {
    mkdir .git src
    printf '#include <new>\nvoid f() { try { throw 1; } catch (std::bad_alloc) {} }\n' >src/a.cpp
    local compile=(-Xcompiler '-Wall,-Werror' -c src/a.cpp)
    echo 'SMS ?= 52 61' >Makefile
    repairs newer-warnings "${compile[@]}"
    refused nvcc-safe -arch=sm_90 "${compile[@]}"
    echo 'SMS ?= 52 61 86' >Makefile
    refused nvcc-safe "${compile[@]}"
    mkdir -p third_party/old
    echo 'SMS ?= 35' >third_party/old/Makefile
    echo 'all:' >Makefile
    refused nvcc-safe "${compile[@]}"

    echo 'float most = FLT_MAX;' >src/b.c
    echo 'CXXFLAGS = -std=c++20' >Makefile
    refused nvcc-safe -c src/b.c
    mkdir bundled
    mv Makefile bundled
    touch Makefile
    repairs header-float -c src/b.c
}

test_a_unit_that_needs_nothing_is_unchanged_in_an_old_project() {
    echo 'ARCH = -arch=sm_35' >Makefile
    echo 'int sign(int n) { if (n > 0) return 1; if (n <= 0) return 0; }' >a.cpp
    ok nvcc-safe -c a.cpp
    expect_equal "$(last_call .final_argv) $(last_rules)" 'null '
}

test_a_removed_interface_keeps_kernels_visible() {
    need_cuda 13.0
    echo 'int wait() { return cudaThreadSynchronize(); }' >k.cu
    ok nvcc-safe -std=c++17 -arch=sm_90 -c k.cu
    expect_rule old-linkage
}

# The empty header stands for a version of Thrust that no longer includes <float.h>.
test_a_header_that_thrust_once_included_comes_back_at_cxx17() {
    mkdir thrust
    touch thrust/sort.h
    printf '#ifndef OWN_H\n#define OWN_H\n#include <thrust/sort.h>\n#endif\n' >own.h
    printf '#include "own.h"\nfloat most = FLT_MAX;\n' >k.cpp
    repairs header-float -I. -std=c++17 -arch=sm_90 -c k.cpp
    refused nvcc-safe -I. -std=c++20 -arch=sm_90 -c k.cpp
    echo '// thrust::sort is not used.' >own.h
    refused nvcc-safe -I. -std=c++17 -arch=sm_90 -c k.cpp
}

test_werror_and_the_deprecated_vector_types() {
    need_cuda 13.0
    printf '#include <vector_functions.h>\ndouble4 origin() { return make_double4(0, 0, 0, 1); }\n' >k.cpp
    local compile=(-std=c++17 -arch=sm_90 -Xcompiler -Werror -c k.cpp)
    repairs vector-deprecations "${compile[@]}"
    refused nvcc-safe -Xcompiler -Werror=deprecated-declarations "${compile[@]}"
    printf '[[deprecated]] int own();\nint f() { return own(); }\n' >>k.cpp
    refused nvcc-safe "${compile[@]}"
    expect_err 'error.*own'
}

test_werror_spares_what_thrust_deprecated_and_nothing_else() {
    need_cuda 13.0
    printf '#include <thrust/iterator/iterator_traits.h>\nthrust::iterator_value<int *>::type n;\n' >k.cpp
    printf '[[deprecated]] int own();\nint f() { return own(); }\n' >>k.cpp
    refused nvcc-safe -std=c++17 -arch=sm_90 -Xcompiler -Werror -DTHRUST_DEVICE_SYSTEM=THRUST_DEVICE_SYSTEM_CPP -c k.cpp
    expect_rule thrust-deprecations
    expect_err 'error.*own'
    expect_no_err '^k.cpp:2:'
}

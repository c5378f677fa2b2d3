# shellcheck shell=bash
# `export --compile-commands`, as the real clangd reads it.

# errors_in FILE: the names of clangd's errors.
errors_in() {
    need_environment clangd-22 clang-tools=22 clang=22
    nvcc-safe export --compile-commands >compile_commands.json
    run "$ENVIRONMENT/bin/clangd" --check="$1" --check-locations=false --clang-tidy=false
    expect_err 'Compile command from CDB'
    errors=$(sed -n 's/^E\[[^]]*\] \[\([^]]*\)\].*/\1/p' "$WORK/err" | xargs)
}

test_repaired_code_has_no_false_error_and_a_mistake_shows() {
    mkdir include
    echo '#define LANES WIDTH' >include/lanes.h
    cat >old.cu <<'END'
#include <lanes.h>
texture<float> line;
__global__ void sum(float *to) { register int i = threadIdx.x; to[i] = __shfl_down(tex1Dfetch(line, i), 1); }
int run(float *to, const cudaDeviceProp &card)
{
    cudaPointerAttributes where;
    cudaPointerGetAttributes(&where, to);
    sum<<<1, LANES>>>(to);
    cudaThreadSynchronize();
    return card.clockRate + where.isManaged + (where.hostPointer != 0);
}
END
    echo '-Iinclude -Xcompiler -Wall,-DWIDTH=32,-fno-gnu-unique' >options
    ok nvcc-safe -arch=sm_35 -optf options -ptx old.cu
    errors_in old.cu
    expect_equal "$errors" ''
    sed -i s/card.clockRate/card.clockRat/ old.cu
    errors_in old.cu
    [[ $errors == no_member* ]] || fail "clangd found: $errors"
}

test_a_host_unit_is_repaired_and_modern_code_is_not() {
    need_cuda 13.0
    printf '#include <cuda_runtime.h>\nint wait() { return cudaThreadSynchronize(); }\n' >old.cpp
    ok nvcc-safe run -- g++ -I/usr/local/cuda-7.5/include -MD -c old.cpp
    errors_in old.cpp
    expect_equal "$errors" ''
    write_kernel new.cu
    ok nvcc-safe -arch=sm_80 -ptx new.cu
    echo 'int rate(cudaDeviceProp &card) { return card.clockRate; }' >>new.cu
    errors_in new.cu
    expect_equal "$errors" no_member
}

test_each_source_has_its_latest_command() {
    echo 'int n;' | tee k.c gone.c >conftest.c
    ok nvcc-safe -DFIRST -c k.c
    ok nvcc-safe -DSECOND='a\, b' -c ./k.c gone.c
    ok nvcc-safe -DTHIRD -E k.c
    ok nvcc-safe -c conftest.c
    rm gone.c
    ok nvcc-safe export --compile-commands
    expect_equal "$(jq -c 'map([.file, .arguments[2], (.arguments[] | select(test("FIRST|SECOND|THIRD")))])' "$WORK/out")" \
        '[["./k.c","c","SECOND=a, b"]]'
}

test_the_macros_of_options_are_defined() {
    local macro
    for macro in __CUDACC_{EXTENDED_LAMBDA,RELAXED_CONSTEXPR,RDC}__ CUDA_API_PER_THREAD_DEFAULT_STREAM; do
        printf '#ifndef %s\n#error an option is missing\n#endif\n' "$macro"
    done >k.cu
    ok nvcc-safe -arch=sm_80 --extended-lambda --expt-relaxed-constexpr -rdc=true --default-stream per-thread -ptx k.cu
    errors_in k.cu
    expect_equal "$errors" ''
}

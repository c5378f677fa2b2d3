# shellcheck shell=bash
# Trouble that passes is not remembered, and what is remembered depends on all that decided it.

write_scan() {
    echo '__global__ void k(volatile int *s) { s[threadIdx.x] += s[threadIdx.x + 16]; }' >k.cu
    echo '__global__ void j(int *v) { *v = __shfl_down(*v, 1); }' >>k.cu
}

test_a_probe_that_is_killed_or_hangs_is_no_answer() {
    need_cuda 13.0
    stand_in ptxas <<'END'
[[ $* != *probe60* ]] || case $TROUBLE in
    kill) kill -KILL $$ ;;
    hang) [[ -e hung ]] || { touch hung && exec sleep 600; } ;;
esac
exec "$real" "$@"
END
    write_scan
    TROUBLE='kill' ok nvcc-safe -arch=sm_35 -ptx k.cu
    grep -q '^.target sm_60' k.ptx
    TROUBLE=hang NVCC_SAFE_TIMEOUT=4 ok nvcc-safe -arch=sm_35 -ptx k.cu
    [[ -e hung ]]
    grep -q '^.target sm_60' k.ptx
    rm hung
    TROUBLE=hang ok nvcc-safe explain -arch=sm_35 -ptx k.cu
    [[ ! -e hung ]]
}

test_a_killed_question_costs_no_supervision() {
    # shellcheck disable=SC2016 # for the script to expand
    printf '#!/bin/sh\n[ -e killed ] || { touch killed; kill -KILL $$; }\nexec %q "$@"\n' "$NVCC" >nvcc
    chmod +x nvcc
    echo 'int one;' >k.c
    NVCC_SAFE_NVCC=$PWD/nvcc ok nvcc-safe -c k.c
    expect_equal "$(last_call '.stages[0].stage')" host-compiler
}

test_a_gpu_that_gave_an_error_is_asked_again() {
    mkdir driver
    cc -shared -fPIC -x c -o driver/libnvidia-ml.so.1 - <<'END'
#include <stdlib.h>
int nvmlInit_v2(void) { return getenv("NO_START") ? 999 : 0; }
int nvmlDeviceGetCount_v2(unsigned *count) { *count = 2; return 0; }
int nvmlDeviceGetHandleByIndex_v2(unsigned index, long *device)
{ *device = index; return index && getenv("ONE_LOST") ? 15 : 0; }
int nvmlDeviceGetCudaComputeCapability(long device, int *major, int *minor)
{ *major = 8 + (int)device; *minor = 0; return 0; }
END
    ! (need_gpu) >/dev/null || skip "this machine's own driver would answer"
    export LD_LIBRARY_PATH=$PWD/driver NVCC_SAFE_TARGETS=local
    echo 'int one;' >k.c
    NO_START=1 ok nvcc-safe -c k.c
    ONE_LOST=1 ok nvcc-safe -c k.c
    ok nvcc-safe -c k.c
    expect_equal "$(last_call '.gpus | join(" ")')" 'sm_80 sm_90'
}

# forgets_after CHANGE COMMAND...: the unit's repair is remembered until that shell command has run.
forgets_after() {
    ok "${@:2}"
    ok "${@:2}"
    expect_equal "$(last_call .attempts) $(last_rules)" '1 header-float'
    (
        eval "$1"
        ok "${@:2}"
    )
    expect_equal "$(last_rules)" ''
}

test_a_remembered_repair_yields_to_flags_from_elsewhere() {
    printf '#ifndef NEW\nfloat most = FLT_MAX;\n#endif\n' >k.c
    touch -d yesterday k.c
    echo @inner >outer
    touch inner own.specs
    forgets_after 'echo -DNEW >inner' nvcc-safe -Xcompiler @outer -c k.c
    forgets_after 'printf "*cpp:\n+ -DNEW\n" >own.specs' nvcc-safe -Xcompiler -specs=own.specs -c k.c
    forgets_after 'export INCLUDES=-DNEW' nvcc-safe -c k.c
    # shellcheck disable=SC2016 # for the script to expand
    printf '#!/bin/sh\nexec gcc $SITE_FLAGS "$@"\n' >site-gcc
    chmod +x site-gcc
    forgets_after 'export SITE_FLAGS=-DNEW' nvcc-safe -ccbin ./site-gcc -c k.c
    forgets_after 'sed -i s/.SITE_FLAGS/-DNEW/ site-gcc' nvcc-safe -ccbin ./site-gcc -c k.c
}

test_a_remembered_repair_outlasts_an_unrelated_variable() {
    echo 'float most = FLT_MAX;' >k.c
    touch -d yesterday k.c
    printf '#!/bin/sh\nexec %s "$@"\n' "$(toolkit_root)/bin/nvcc" >forwarding-nvcc
    chmod +x forwarding-nvcc
    local compiler
    for compiler in "$(toolkit_root)/bin/nvcc" ./forwarding-nvcc; do
        NVCC_SAFE_NVCC=$compiler ok nvcc-safe -c k.c
        NVCC_SAFE_NVCC=$compiler UNRELATED=1 ok nvcc-safe -c k.c
        expect_equal "$(last_call .attempts) $(last_rules)" '1 header-float'
    done
}

test_a_remembered_repair_yields_to_a_header_beside_the_one_that_includes_it() {
    mkdir lib far
    echo '#include "lib/outer.h"' >k.c
    echo '#include "inner.h"' >lib/outer.h
    echo 'float most = FLT_MAX;' >far/inner.h
    touch -d yesterday k.c lib/outer.h far/inner.h
    forgets_after 'touch lib/inner.h' nvcc-safe -Ifar -c k.c
}

test_ccache_sees_a_host_options_file_change() {
    need ccache
    echo 'int NAME;' >k.c
    touch -d yesterday k.c
    local name
    for name in first second; do
        echo "-DNAME=$name" >options
        NVCC_SAFE_LAUNCHER=ccache ok nvcc-safe -Xcompiler @options -c k.c -o k.o
        nm k.o | grep -q $name
    done
}

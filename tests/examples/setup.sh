# shellcheck shell=bash
# What every example starts with, and the commands that its `$` lines can use.
# shellcheck disable=SC2034 # the examples read these variables

# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"
# shellcheck source=tests/systems/lib.sh
. "$ROOT/tests/systems/lib.sh"
# shellcheck source=tests/toolchain/lib.sh
. "$ROOT/tests/toolchain/lib.sh"

prepare_example() {
    need_cuda 13.0
    # NVIDIA's containers put the driver's stub there.
    unset LIBRARY_PATH TORCH_CUDA_ARCH_LIST CMAKE_POLICY_VERSION_MINIMUM
    find_toolkit
    write_kernel k.cu
    echo 'int main(void) { return 0; }' >main.c
}

# calls NAME...: writes calls.c, a program that calls these functions and does not define them.
calls() {
    printf 'void %s(void);\n' "$@" >calls.c
    echo "int main(void) { $(printf '%s(); ' "$@")}" >>calls.c
}

# cmake_project LANGUAGES LINE...
cmake_project() {
    rm -rf build
    printf '%s\n' 'cmake_minimum_required(VERSION 3.18)' "project(example $1)" "${@:2}" >CMakeLists.txt
}

# with_pytorch VERSION: sets $TORCH to the flags that find its headers.
with_pytorch() {
    need_environment "pytorch-$1" "pytorch-cpu=$1" pip setuptools wheel numpy
    local include=$ENVIRONMENT/include
    [[ -d $include/ATen ]] || include=$(find "$ENVIRONMENT/lib" -path '*/site-packages/torch/include' -print -quit)
    # A build for the CPU has the headers for CUDA, all but one that CMake writes.
    TORCH="-I$include -I$include/torch/csrc/api/include -DC10_CUDA_NO_CMAKE_CONFIGURE_FILE"
}

# Puts NPP's headers in npp/. Its libraries are in $ENVIRONMENT/lib.
with_npp() {
    need_environment npp-13.0 libnpp-dev cuda-version=13.0
    mkdir npp
    ln -s "$ENVIRONMENT"/targets/*/include/npp*.h npp
}

need_no_driver() {
    ! gcc -shared -lcuda -o /dev/null 2>/dev/null || skip "a driver is installed"
}

# nvcc_says STATUS MESSAGE [RELEASE]: a stand-in for nvcc prints this for k.cu and exits with that status.
# The real nvcc answers every other call.
nvcc_says() {
    export NVCC_SAFE_NVCC NVCC_SAFE_RETRIES=1 NVCC_SAFE_WAIT=0
    NVCC_SAFE_NVCC=$(mktemp -d "$WORK/recorded.XXXXXX")/nvcc
    printf '%s\n' "$2" >"$NVCC_SAFE_NVCC.txt"
    cat >"$NVCC_SAFE_NVCC" <<END
#!/bin/sh
case " \$* " in
*" --version "*) "$NVCC" --version | sed 's/$CUDA_VERSION/${3:-$CUDA_VERSION}/g' ;;
*dryrun*) exec "$NVCC" "\$@" ;;
*" k.cu "*) cat "\$0.txt" >&2 && exit $1 ;;
*) exec "$NVCC" "\$@" ;;
esac
END
    chmod +x "$NVCC_SAFE_NVCC"
}

# Makes a copy of the toolkit the real compiler. Its folder of headers, $HEADERS, holds links that may be changed.
with_copied_toolkit() {
    fake_toolkit
    HEADERS=$("$NVCC_SAFE_NVCC" --dryrun -c k.cu 2>&1 | sed -n 's/^#\$ INCLUDES="-I\([^"]*\)".*/\1/p')
    [[ $(readlink -f "${HEADERS%/*}") == "$(readlink -f "$TOOLKIT")"* ]] || skip "this toolkit's headers cannot be copied"
    rm -r "$HEADERS"
    cp -as "$(readlink -f "$INCLUDE")" "$HEADERS"
}

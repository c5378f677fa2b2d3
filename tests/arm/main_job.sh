# shellcheck shell=bash
# nvcc-safe for aarch64 with Debian's arm64 toolkit. tests/arm/run starts these under qemu. The host
# compiler is the cross compiler, and all else is Arm's.

# The package's files, with a profile that names them where they are.
with_arm_toolkit() {
    local own=$ARM_TOOLKIT/usr/lib/nvidia-cuda-toolkit bin=$WORK/cuda/bin
    mkdir -p "$bin"
    cp "$own/bin/nvcc" "$bin"
    ln -s "$own"/bin/{cicc,crt} "$ARM_TOOLKIT"/usr/bin/{cudafe++,ptxas,fatbinary,nvlink} "$bin"
    ln -s "$(command -v aarch64-linux-gnu-gcc)" "$bin/gcc"
    ln -s "$(command -v aarch64-linux-gnu-g++)" "$bin/g++"
    cat >"$bin/nvcc.profile" <<END
NVVMIR_LIBRARY_DIR = $own/libdevice
PATH += $bin:
INCLUDES += "-I$ARM_TOOLKIT/usr/include" "-I$own/include/aarch64-linux-gnu"
LIBRARIES =+ "-L$ARM_TOOLKIT/usr/lib/aarch64-linux-gnu"
END
    export PATH=$bin:$PATH
}

expect_arm() {
    readelf -h "$1" | grep -q AArch64 || fail "$1 is not for Arm"
}

test_an_old_program_is_built_for_a_jetson_and_its_guard_runs() {
    with_arm_toolkit
    expect_arm "$(command -v nvcc-safe)"
    cp "$ROOT/tests/windows/old.cu" .
    echo 'int main() { float *memory = 0; cudaMalloc(&memory, 256); return measure(memory, memory); }' >>old.cu
    NVCC_SAFE_TARGETS=87 ok nvcc-safe -arch=sm_35 old.cu -o old
    local rule
    for rule in dead-target texture-references pointer-attributes warp-reduction lock-step guard; do
        expect_rule "$rule"
    done
    expect_arm old
    [[ $(codes_in old) == *sm_87* ]]
    run ./old
    expect_err '^nvcc-safe: old.cu:[0-9]+: cudaMalloc failed with error .*\[guard\]$'
}

test_run_catches_the_nvcc_of_an_old_makefile() {
    with_arm_toolkit
    cp "$ROOT/share/example/saxpy.cu" .
    printf 'saxpy.cubin:\n\t/usr/local/cuda-6.5/bin/nvcc -arch=sm_32 -cubin saxpy.cu\n' >Makefile
    ok nvcc-safe run -- "$ARM_LIBRARIES/usr/bin/make"
    expect_err 'summary: 1 compiler call, 1 repaired'
    [[ -s saxpy.cubin ]]
}

# shellcheck shell=bash
# The main job from the zip for Windows, with the real nvcc.exe.
# shellcheck source=tests/windows/real.sh
. "$ROOT/tests/windows/real.sh"

test_from_the_zip() {
    unzip -q "$BUILD/windows/nvcc-safe.zip" -d 'Program Files'
    EXE="$PWD/Program Files/nvcc-safe/nvcc-safe.exe"
    NVCC_SAFE_TARGETS=90 ok nvcc-safe -arch=sm_35 -c "$(native "$ROOT/tests/windows/old.cu")"
    expect_rule warp-reduction
    expect_no_err 'nvcc-safe: warning'
    [[ $(codes_in old.obj) == *sm_90* ]]
}

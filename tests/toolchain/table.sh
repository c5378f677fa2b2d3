# shellcheck shell=bash
# For each default toolkit, GPU and driver: the program passes `inspect`, at once or after the one fix
# that `run` printed. Each cell is added to the file that TABLE names.

# shellcheck source=tests/toolchain/lib.sh
. "$ROOT/tests/toolchain/lib.sh"

# cell TOOLKIT GPU CUDA BRANCH
cell() (
    mkdir "$2-$4"
    cd "$2-$4" || exit
    rm -f "$HOME/.conda/environments.txt"
    with_driver "$2" "$3" "$4"
    echo '__global__ void k(int *v) { *v = 1; } int main() { k<<<1, 1>>>(0); }' >k.cu
    ok nvcc-safe run -- nvcc k.cu -o program
    local result=runs wanted
    wanted=$(sed -n 's/.*toolchain install \([0-9.]*\).*/\1/p;T;q' "$WORK/err")
    if [[ $wanted ]]; then
        result="runs after \`toolchain install $wanted\`"
        also_cuda "$wanted"
        rm program
        ok nvcc-safe run -- nvcc k.cu -o program
    fi
    expect_err "result: program will run on sm_$2"
    ! grep -q JIT "$WORK/err" || result+=', by JIT'
    local chosen
    chosen=$(last_call .toolkit)
    ok nvcc-safe inspect program
    echo "CUDA $1, sm_$2, driver $4: $result, with CUDA $chosen" >>"${TABLE:-/dev/null}"
)

row() {
    need_only_cuda_13
    [[ $1 == "$CUDA_VERSION" ]] || { need_toolkit "$1" && PATH=$ENVIRONMENT/bin:$PATH; }
    local gpu
    for gpu in 61 70 86 90 120; do
        # Driver 535 cannot start an sm_120 GPU, so no such machine reports one.
        [[ $gpu == 120 ]] || cell "$1" "$gpu" 12020 535
        cell "$1" "$gpu" 12080 570
        cell "$1" "$gpu" 13000 580
    done
}

test_with_cuda_12_0() { row 12.0; }
test_with_cuda_12_9() { row 12.9; }
test_with_cuda_13_0() { row 13.0; }
test_with_cuda_13_2() { row 13.2; }

# shellcheck shell=bash
# Flags in the host compiler's own response files, and the character set of its sources.

test_lto_and_pedantic_leave_a_host_response_file() {
    cat >k.cu <<'END'
static_assert(sizeof(TEXT) == sizeof("a, $b"), "");
static_assert(INNER == 2, "");
__global__ void bump(int *v) { *v += 1; }
END
    # shellcheck disable=SC2016 # the dollar must reach the compiler
    echo '-flto -DTEXT="\"a, $b\"" @inner.rsp' >host.rsp
    echo '-pedantic -DINNER=2' >inner.rsp
    cp host.rsp before
    ok nvcc-safe -arch=sm_80 -c k.cu -Xcompiler @host.rsp
    expect_err 'dropped -flto from @host.rsp'
    expect_rule pedantic
    expect_no_err 'line directive'
    ! grep -q gnu.lto k.o || fail "the object is made for link-time optimisation"
    cmp host.rsp before

    echo 'int one() { return INNER - 1; }' >host.cpp
    ok nvcc-safe -arch=sm_80 -c host.cpp -Xcompiler @host.rsp
    expect_no_err
    grep -q gnu.lto host.o
}

test_an_edited_host_unit_is_converted_from_its_character_set_once() {
    need_cuda 13.0
    printf '#include <cuda_runtime.h>\nconst char *word = "Gr\xf6\xdfe";\n' >plain.cpp
    { cat plain.cpp && echo 'int rate(cudaDeviceProp *p) { return p->clockRate; }'; } >old.cpp
    echo -finput-charset=ISO-8859-1 >host.rsp
    ok nvcc-safe -Xcompiler @host.rsp -c plain.cpp -o 1.o
    ok nvcc-safe -Xcompiler @host.rsp -c old.cpp -o 2.o
    ok nvcc-safe -Xcompiler -finput-charset=ISO-8859-1 -c old.cpp -o 3.o
    expect_equal "$(grep -lF 'Größe' ./?.o | xargs)" './1.o ./2.o ./3.o'
}

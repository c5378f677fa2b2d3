# shellcheck shell=bash
# Edits that make old code compile: NPP's calls, shifts, inline PTX and nvcc's stub.
# shellcheck source=tests/legacy/lib.sh
. "$ROOT/tests/legacy/lib.sh"

# Sets $NPP to the flags for NPP 13, which a small toolkit lacks.
need_npp() {
    need_cuda 13.0
    need_environment npp-13.0 libnpp-dev cuda-version=13.0
    mkdir npp
    ln -s "$ENVIRONMENT"/targets/*/include/npp*.h npp
    NPP=(-Inpp -L"$ENVIRONMENT/lib" -Xlinker -rpath="$ENVIRONMENT/lib")
}

test_npp_without_a_context() {
    need_npp
    repairs 'npp-calls npp-stream' "${NPP[@]}" "$PROGRAMS/npp.cpp" -lnppidei -lnppig -lnppist -lnppc -o program
    expect_passes_or_needs_gpu ./program
}

test_npp_calls_that_only_the_link_would_miss() {
    need_npp
    find_toolkit
    printf '#include <npp.h>\nint main(int n, char **v) { return n > 9 && nppsZero_8u((Npp8u *)v, 1); }\n' >old.c
    sed 's/nppsZero_8u(.*, 1)/nppiSet_8u_C1R(0, 0, 0, size)/; s/return/NppiSize size = {0, 0}; return/' old.c >set.c
    ok nvcc-safe run -- gcc -Wall -Werror -I"$INCLUDE" -Inpp -c set.c
    expect_rule npp-calls
    repairs npp-core-library "${NPP[@]}" set.o -lnppidei
    ok nvcc-safe "${NPP[@]}" -x cu old.c -lnpps -lnppc
    "$NVCC" -Inpp -c set.c
    refuses npp-unrepaired "${NPP[@]}" set.o -lnppidei -lnppc
}

test_npp_stores_a_size_in_an_int() {
    need_npp
    cat >size.c <<'END'
#include <npp.h>
int main(void)
{
    NppStreamContext context = {0, 0, 4, 2048, 1024};
    struct { int size, neighbour; } both = {0, 77};
    size_t wide[2] = {~(size_t)0, 0};
    const NppiSize image = {64, 64};
    return nppiSumGetBufferHostSize_8u_C1R_Ctx(image, wide, context) ||
           nppiSumGetBufferHostSize_8u_C1R_Ctx(image, SIZE, context) || both.size != (int)*wide || both.neighbour != 77;
}
END
    local language
    for language in c c++; do
        ok nvcc-safe "${NPP[@]}" -x $language -DSIZE='&both.size' size.c -lnppist -lnppc -o program
        expect_rule npp-int-size
        expect_no_err warning
        ok ./program
    done
    ok nvcc-safe -Inpp -DSIZE=wide -c size.c
    expect_equal "$(last_rules)" ''
    sed 's/_Ctx//; s/, context)/)/' size.c >plain.c
    ok nvcc-safe -Inpp -DSIZE='&both.size' -Xcompiler -Werror -c plain.c
    expect_rules 'npp-calls npp-int-size'
}

test_npp_names_that_are_left_alone() {
    need_npp
    cat >own.cpp <<'END'
#include <npp.h>
NppStatus nppiSet_8u_C1R(Npp8u v, Npp8u *to, int step, NppiSize size) {
    return nppiSet_8u_C1R_Ctx(v, to, step, size, NppStreamContext());
}
void release(void *image) { nppiFree(image); }
END
    ok nvcc-safe -Inpp -c own.cpp
    expect_equal "$(last_rules)" ''
    printf '#include <npp.h>\nint f() { return CALL(0); }\n' >gone.cpp
    refuses npp-gone -Inpp -DCALL=nppiDCTInitAlloc -c gone.cpp
    refused nvcc-safe -Inpp -DCALL=nppiMiror_8u_C1R -c gone.cpp
    expect_err 'error.*nppiMiror_8u_C1R'
}

test_a_shift_in_a_template_argument() {
    cat >old.cpp <<'END'
#include <vector>
template <int N, int M = 0> struct halves { enum { count = 1 + halves<N + 0 >> 1, M>::count }; };
template <int M> struct halves<0, M> { enum { count = 0 }; };
enum { ONE = 1 };
std::vector<std::vector<int>> rows, columns;
static_assert(halves<halves<255>::count >> ONE>::count == 3, "");
END
    repairs template-shift -c old.cpp
    repairs template-shift -x cu -c old.cpp
    refused nvcc-safe -std=c++20 -c old.cpp
}

test_references_that_only_inline_ptx_names() {
    need_cuda 13.0
    repairs ptx-reference -arch=sm_35 "$PROGRAMS/ptx_texture.cu" -o program
    expect_no_err 'cannot keep'
    expect_passes_or_needs_gpu ./program
    sed 's/\[squares,/[sqares,/' "$PROGRAMS/ptx_texture.cu" >slip.cu
    refused nvcc-safe -I"$PROGRAMS" -cubin slip.cu
    expect_err "Unknown symbol 'sqares'"
}

test_using_namespace_thrust() {
    need_cuda 13.0
    cat >k.cu <<'END'
#include <cuda/std/functional>
#include <thrust/iterator/counting_iterator.h>
template <class T> using same = T;
template <class F> __global__ void apply(same<F> f, int *v) { *v = f(*v, 1); }
void start(int *v) { apply<cuda::std::plus<int>><<<1, 1>>>({}, v); }
using namespace thrust;
END
    repairs stub-namespaces -c k.cu
    echo 'cuda::std::plus<int> own;' >>k.cu
    refused nvcc-safe -c k.cu
    expect_err 'k.cu.*ambiguous'
}

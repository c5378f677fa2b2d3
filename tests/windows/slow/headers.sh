# shellcheck shell=bash
# The packs' headers, through the real cudafe++.exe and through clang as cl.exe. Those for Thrust,
# PyTorch and the libraries are left out: they need Microsoft's C++ library, or packages for Windows.
# shellcheck source=tests/windows/real.sh
. "$ROOT/tests/windows/real.sh"

each_compiles() {
    local header name failed=()
    # The SDK's headers include these for their users, and take nothing from them.
    mkdir library
    for name in algorithm fstream iostream stdexcept string vector; do
        touch "library/$name"
    done
    for header; do
        [[ $header != */nvToolsExt* ]] || continue
        # Its rule does not act with MSVC.
        [[ $header != */eager_loading.h ]] || continue
        nvcc -arch=sm_90 -Xcompiler -imsvclibrary -include "$(native "$header")" -c k.cu >said 2>&1 ||
            failed+=("${header#"$ROOT"/}: $(grep -a -m 1 error said || true)")
    done
    ((${#failed[@]} == 0)) || fail "$(printf '\n%s' "${failed[@]}")"
}

test_the_headers_of_the_runtime() {
    each_compiles "$ROOT"/share/packs/runtime/include/{,moved/}*.h*
}

test_the_headers_of_kernels_and_of_the_sdk() {
    each_compiles "$ROOT"/share/packs/{kernels,sdk,host}/include/*.h "$ROOT"/share/packs/kernels/include/own/*.h
}

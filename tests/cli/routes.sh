# shellcheck shell=bash
# Every way of putting us into a build. Each project names only dead targets and uses separable
# compilation, so a route works only if every compile and the device link go through us.

start_project() {
    cp -R "$ROOT/tests/cli/projects" projects
    mkdir build
    cd build || exit
    export NVCC_SAFE_TARGETS=90
    unset NVCC_SAFE_BUILD
}

cmake_at_least() {
    printf '%s\n' "$1" "$("$CMAKE" --version | sed -n 's/^cmake version //p')" | sort -V -C
}

link_named_nvcc() {
    mkdir "$WORK/links"
    ln -s "$BUILD/bin/nvcc-safe" "$WORK/links/nvcc"
    PATH=$WORK/links:$PATH
}

# FindCUDA looks for headers and libraries under a root of its own, and conda's layout hides them.
help_findcuda() {
    local top
    top=$("$NVCC" -v __probe 2>&1 | sed -n 's/^#\$ TOP=//p' || true)
    export CUDA_INC_PATH=$top CUDA_LIB_PATH=$top
}

# The linked program must hold machine code for the wanted GPU, with the kernel in it.
expect_runs_on_sm_90() {
    [[ " $(codes_in "$1") " == *" sm_90 "* ]] || fail "$1 holds only $(codes_in "$1")"
    expect_equal "$(nvcc-safe log --json | jq -s 'map(.warnings[]) | length')" 0
    ok_on_gpu "./$1"
}

# build_with_cmake PROJECT CMAKE_ARGUMENT...
build_with_cmake() {
    ok "$CMAKE" "${@:2}" "../projects/$1"
    expect_no_err nvcc-safe:
    ok "$CMAKE" --build .
    expect_equal "$(cat "$WORK/out" "$WORK/err" | grep -c 'nvcc-safe: .*sm_3[05].*\[dead-target\]')" 1
    expect_runs_on_sm_90 app
}

test_findcuda_by_variable_with_make() {
    start_project
    help_findcuda
    CUDA_NVCC_EXECUTABLE=nvcc-safe build_with_cmake findcuda
    ok nvcc-safe log --rule host-lto
    expect_out 'main.cu.*pedantic'
}

test_findcuda_by_absolute_path_with_ninja() {
    need ninja
    start_project
    help_findcuda
    build_with_cmake findcuda -G Ninja -DCUDA_NVCC_EXECUTABLE="$BUILD/bin/nvcc-safe"
}

test_findcuda_by_toolkit_root() {
    start_project
    help_findcuda
    build_with_cmake findcuda -DCUDA_TOOLKIT_ROOT_DIR="$(nvcc-safe toolkit)"
}

test_findcuda_by_link_named_nvcc() {
    cmake_at_least 3.13 || skip "FindCUDA of CMake 3.12 takes the link's folder for the toolkit, and stops"
    need ninja
    start_project
    help_findcuda
    link_named_nvcc
    build_with_cmake findcuda -G Ninja
}

test_cuda_language_by_cache_variable_with_make() {
    start_project
    build_with_cmake language -DCMAKE_CUDA_COMPILER="$BUILD/bin/nvcc-safe"
}

test_cuda_language_by_cudacxx_with_ninja() {
    need ninja
    start_project
    CUDACXX=nvcc-safe build_with_cmake language -G Ninja
    # What we add must not come back as the project's own choice.
    ! grep -q 'CMAKE_CUDA_ARCHITECTURES:.*90' CMakeCache.txt || fail "our target became CMake's"
}

test_cuda_language_by_link_with_dead_cmake_architectures() {
    cmake_at_least 3.18 || skip "CMAKE_CUDA_ARCHITECTURES came with CMake 3.18"
    ! toolkit_is_packaged || skip "CMake prefers an nvcc beside the C++ compiler to any on PATH"
    start_project
    link_named_nvcc
    build_with_cmake language -DTARGET_FLAGS= '-DCMAKE_CUDA_ARCHITECTURES=30;35'
}

test_the_toolchain_file_with_findcuda() {
    start_project
    help_findcuda
    build_with_cmake findcuda -DCMAKE_TOOLCHAIN_FILE="$BUILD/share/nvcc-safe/nvcc-safe.cmake"
}

test_the_toolchain_file_with_the_cuda_language() {
    start_project
    build_with_cmake language -DCMAKE_TOOLCHAIN_FILE="$BUILD/share/nvcc-safe/nvcc-safe.cmake"
}

# expect_real_run_path PROGRAM
expect_real_run_path() {
    local path
    path=$(readelf -d "$1" | sed -n 's/.*R[UN]*PATH.*\[\(.*\)\]/\1/p')
    [[ $path != *"$HOME"* && -e ${path%%:*}/libcudart.so ]] || fail "the run path of $1 is '$path'"
}

test_an_installed_program_does_not_need_the_shadow() {
    cmake_at_least 3.17 || skip "FindCUDAToolkit came with CMake 3.17"
    ! toolkit_is_packaged || skip "a packaged toolkit's libraries need no run path"
    help_findcuda
    echo 'int main() {}' >app.cpp
    cat >CMakeLists.txt <<'END'
cmake_minimum_required(VERSION 3.17)
project(site ${LANGUAGES})
add_executable(app app.cpp)
if(CMAKE_CUDA_COMPILER_LOADED)
    find_package(CUDAToolkit REQUIRED)
    target_link_libraries(app CUDA::cudart)
else()
    find_package(CUDA REQUIRED)
    target_link_libraries(app ${CUDA_CUDART_LIBRARY})
endif()
install(TARGETS app)
END
    local route
    for route in "CXX -DCMAKE_TOOLCHAIN_FILE=$BUILD/share/nvcc-safe/nvcc-safe.cmake" \
        "CXX;CUDA -DCMAKE_CUDA_COMPILER=$(nvcc-safe toolkit)/bin/nvcc"; do
        rm -rf build site
        ok "$CMAKE" -B build -DLANGUAGES="${route%% *}" "${route#* }" -DCMAKE_INSTALL_PREFIX="$PWD/site" \
            -DCMAKE_INSTALL_RPATH_USE_LINK_PATH=ON
        ok "$CMAKE" --build build --target install
        expect_real_run_path site/bin/app
    done
}

test_a_link_gets_the_real_toolkit_in_its_run_path() {
    local shadow real libraries
    shadow=$(nvcc-safe toolkit) real=$(nvcc-safe toolkit --real)
    libraries=$shadow/lib64
    [[ -e $libraries/libcudart.so ]] || libraries=$shadow/lib
    [[ -e $libraries/libcudart.so ]] || skip "this toolkit's libraries lie elsewhere"
    echo 'int main(void) { return 0; }' | cc -x c -c - -o main.o
    ok "$shadow/bin/nvcc" main.o -Xlinker -rpath -Xlinker "$libraries" -o apart
    expect_rule real-run-path
    expect_real_run_path apart
    ok nvcc-safe run -- cc main.o "-Wl,-rpath=$libraries:/opt/own:$libraries/stubs" -lcudart -L"$libraries" -o joined
    expect_real_run_path joined
    NVCC_SAFE_SKIP=real-run-path ok nvcc-safe main.o -Xlinker "-rpath,$libraries" -o kept
    grep -qF "$libraries" kept
    ok nvcc-safe main.o -L"$libraries" -Xlinker "-rpath,$real/lib" -o right
    expect_no_err
}

test_launcher_builds_the_example() {
    cmake_at_least 3.17 || skip "an old CMake device-links every program, and not through the launcher"
    need ninja
    start_project
    ok "$CMAKE" -G Ninja -DCMAKE_CUDA_COMPILER="$NVCC" -DCMAKE_CUDA_COMPILER_LAUNCHER=nvcc-safe \
        "$ROOT/share/example"
    ok "$CMAKE" --build .
    expect_runs_on_sm_90 saxpy
}

test_launcher_says_that_it_misses_the_device_link() {
    start_project
    ok "$CMAKE" -DCMAKE_CUDA_COMPILER="$NVCC" -DCMAKE_CUDA_COMPILER_LAUNCHER=nvcc-safe \
        -DTARGET_FLAGS='-gencode arch=compute_80,code=sm_80' ../projects/language
    ok "$CMAKE" --build . --target square
    expect_err 'nvcc-safe: warning: .*\[unseen-device-link\]'
    expect_err 'nvcc-safe: reason: .*CMAKE_CUDA_COMPILER.*\[unseen-device-link\]'
}

test_make_by_variable() {
    need_cuda 12.0
    start_project
    ok make -C ../projects/plain -j2 NVCC=nvcc-safe
    expect_equal "$(grep -c 'dead-target' "$WORK/err")" 1
    expect_runs_on_sm_90 ../projects/plain/app
}

test_make_by_cuda_home() {
    start_project
    CUDA_HOME=$(nvcc-safe toolkit)
    export CUDA_HOME
    ok nvcc-safe clean
    ok make -C ../projects/plain
    expect_runs_on_sm_90 ../projects/plain/app
    ! toolkit_is_packaged || return 0
    run "$CUDA_HOME/bin/nvcc" -v __cmake_determine_cuda
    expect_err "^#\\$ TOP=$CUDA_HOME/"
}

test_the_shadow_of_a_script_holds_the_toolkit_and_runs_the_script() {
    local real shadow
    real=$(toolkit_root)
    script_named_nvcc "$real/bin/nvcc"
    shadow=$(nvcc-safe toolkit)
    [[ -e $shadow/include/cuda_runtime.h || $shadow/include -ef $real/include ]] || fail "$shadow lacks the toolkit's headers"
    printf '#ifndef BY_SCRIPT\n#error the script was passed over\n#endif\n' >k.cu
    ok "$shadow/bin/nvcc" -v -arch=sm_30 -c k.cu
    expect_rule dead-target
    run nvcc-safe doctor
    expect_no_out "also installed.*$real/bin/nvcc"
}

test_a_script_that_follows_cuda_home_into_its_shadow_ends() {
    CUDA_HOME=$(toolkit_root)
    export CUDA_HOME
    # shellcheck disable=SC2016 # for the script to expand
    script_named_nvcc '"$CUDA_HOME/bin/nvcc"'
    CUDA_HOME=$(nvcc-safe toolkit)
    write_kernel k.cu
    ok timeout 120 "$CUDA_HOME/bin/nvcc" -arch=sm_80 -c k.cu
    expect_equal "$(codes_in k.o)" "compute_80 sm_80"
}

test_findcuda_by_link_in_front_of_a_script() {
    cmake_at_least 3.13 || skip "FindCUDA of CMake 3.12 takes the link's folder for the toolkit, and stops"
    start_project
    help_findcuda
    script_named_nvcc "$(toolkit_root)/bin/nvcc"
    link_named_nvcc
    build_with_cmake findcuda
}

test_meson_by_native_file() {
    need meson ninja
    start_project
    printf "[binaries]\ncuda = 'nvcc-safe'\n" >../native.ini
    ok meson setup --native-file ../native.ini . ../projects
    ok ninja
    expect_runs_on_sm_90 app
}

test_bare_nvcc_refuses_the_example() {
    refused "$NVCC" -gencode arch=compute_30,code=sm_30 -c "$ROOT/share/example/saxpy.cu"
    expect_err compute_30
    grep -q 'arch=compute_30' "$ROOT/share/example/CMakeLists.txt"
}

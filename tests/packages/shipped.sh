# shellcheck shell=bash
# The main job, from each form in which nvcc-safe is shipped. `make check-packages` runs these.

# build_example PREFIX [COMMAND...]: through that install's toolchain file, with ours off PATH.
build_example() {
    local prefix=$1
    shift
    mkdir -m 777 example
    cd example || exit
    PATH=${PATH#"$BUILD/bin:"}
    export NVCC_SAFE_TARGETS=90
    ok "$@" "$CMAKE" -DCMAKE_TOOLCHAIN_FILE="$prefix/share/nvcc-safe/nvcc-safe.cmake" "$prefix/share/nvcc-safe/example"
    ok "$@" make
    expect_err '\[lock-step\]'
    expect_no_err warning
    [[ $(codes_in saxpy) == *sm_90* ]]
}

test_lintian_accepts_the_package() {
    need lintian
    ok lintian --allow-root --fail-on error,warning "$BUILD"/nvcc-safe_*.deb
}

test_from_the_package() {
    dpkg -x "$BUILD"/nvcc-safe_*.deb root
    build_example "$PWD/root/usr"
}

test_from_a_clone() {
    git -C "$ROOT" rev-parse 2>/dev/null || skip "this is not a git checkout"
    HOME=/nowhere git clone -q "file://$ROOT" clone
    ok clone/scripts/demo
    expect_out '^saxpy: '
    expect_err 'Unsupported gpu architecture'
}

test_from_a_moved_read_only_install_as_another_user() {
    ((UID == 0)) || skip "only root can become another user"
    ok make -C "$ROOT" install DESTDIR="$PWD/stage" prefix=/first
    mv stage/first second
    chmod -R a-w second
    chmod a+rx "$WORK"
    chown nobody "$HOME" "$TMPDIR"
    build_example "$PWD/second" setpriv --reuid nobody --regid nogroup --clear-groups
    [[ -s $CACHE/log.db ]]
}

test_from_the_wheel() {
    python3 -m venv 'my venv'
    ok 'my venv/bin/python' -m pip install --no-index "$BUILD"/nvcc_safe-*.whl
    ok ldd 'my venv/bin/nvcc-safe'
    expect_no_out 'pcre|explain|not found'
    expect_out 'libsqlite3.* => .*/my venv/'
    local prefix="$PWD/my venv"
    write_kernel unit.cu
    ok "$prefix/bin/nvcc-safe" run -- nvcc -arch=sm_35 -c unit.cu
    expect_err 'summary: 1 compiler call, 1 repaired'
    (build_example "$prefix")
    ok "$prefix/bin/python" -m pip uninstall -y nvcc-safe
    expect_equal "$(find "$prefix" -type f -path '*nvcc*safe*' -newer "$prefix/pyvenv.cfg" -printf '%P\n' | grep nvcc || true)" ''
}

test_from_the_wheel_in_a_target_folder() {
    # As pip would choose on RHEL 8.
    ok python3 -m pip install --no-index --platform "manylinux_2_28_$(uname -m)" --only-binary :all: --target place \
        "$BUILD"/nvcc_safe-*.whl
    grep -q '^License-Expression: MIT ' place/*.dist-info/METADATA
    cmp "$ROOT/LICENSE" place/*.dist-info/licenses/LICENSE
    # Make asks the C library about a missing program, by a function that depends on that library's version.
    write_kernel unit.cu
    printf 'unit.o:\n\t/no/such/cuda/bin/nvcc -arch=sm_35 -c unit.cu\n' >Makefile
    ok place/bin/nvcc-safe run -- make
    expect_err '\[lock-step\]'
    build_example "$PWD/place"
}

test_from_the_wheel_for_one_user() {
    PIP_BREAK_SYSTEM_PACKAGES=1 ok python3 -m pip install --no-index --user "$BUILD"/nvcc_safe-*.whl
    build_example "$HOME/.local"
}

# The programs get the loader and the C library of AlmaLinux 8, from the compiler's folder.
test_from_the_wheel_on_glibc_2_28() {
    local tools=$ENVIRONMENTS/wheel file
    local system=("$tools"/*-conda-linux-gnu/sysroot/lib64)
    local loader=("${system[0]}"/ld-2.28.so)
    ok python3 -m pip install --no-index --target place "$BUILD"/nvcc_safe-*.whl
    for file in place/libexec/nvcc-safe/*.so*; do
        LD_WARN=1 LD_BIND_NOW=1 ok "${loader[0]}" --library-path "${system[0]}" --list "$file"
        expect_no_err
    done
    for file in place/bin/nvcc-safe place/libexec/nvcc-safe/stage-shim; do
        "$tools/bin/patchelf" --set-interpreter "${loader[0]}" "$file"
        "$tools/bin/patchelf" --force-rpath --set-rpath "${system[0]}:$PWD/place/libexec/nvcc-safe" "$file"
    done
    LD_TRACE_LOADED_OBJECTS=1 ok place/bin/nvcc-safe
    expect_out "libc.so.6 => ${system[0]}/"
    build_example "$PWD/place"
}

test_from_the_conda_package() {
    HOME=$USERS_HOME ok micromamba create -q -y -p "$PWD/environment" -c "file://$BUILD/conda" -c conda-forge nvcc-safe
    ok ldd environment/bin/nvcc-safe
    expect_out "libpcre2.* => $PWD/environment/"
    build_example "$PWD/environment"
    tar -czf saxpy.tar.gz saxpy
    ok ../environment/bin/nvcc-safe inspect saxpy.tar.gz
    expect_out sm_90
}

test_from_the_tarball() {
    tar -xzf "$BUILD"/nvcc-safe-*.tar.gz
    (cd nvcc-safe-* && ok ./configure --prefix="$WORK/prefix" CFLAGS=-O0 && ok make -j2 install)
    build_example "$WORK/prefix"
}

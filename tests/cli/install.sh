# shellcheck shell=bash
# configure, make install, and running from elsewhere.

test_a_moved_install_works_and_uninstall_leaves_nothing() {
    need_cuda 12.0
    local stage="$PWD/stage dir" prefix
    prefix=$(sed -n 's/^prefix = //p' "$ROOT/config.mak")
    ok make -C "$ROOT" BUILD="${BUILD#"$ROOT"/}" install DESTDIR="$stage"
    cp -a "$stage$prefix" "moved: here"
    write_kernel k.cu
    ok "$PWD/moved: here/bin/nvcc-safe" -arch=sm_35 -fatbin k.cu
    expect_rule dead-target
    (($(last_call '.stages | length') > 0)) || fail "the stages were not supervised"
    ok make -C "$ROOT" uninstall DESTDIR="$stage"
    expect_equal "$(find "$stage" ! -type d)" ""
}

test_without_its_data_it_still_compiles() {
    mkdir bin
    cp "$BUILD/bin/nvcc-safe" bin
    write_kernel k.cu
    ok bin/nvcc-safe -arch=sm_80 -ptx k.cu
    expect_err 'nothing is repaired; install nvcc-safe again'
}

test_configure_names_the_missing_package() {
    cp "$ROOT/configure" .
    mkdir include
    echo '#error not installed' | tee include/{pcre2,zstd}.h >include/sqlite3.h
    refused ./configure CPPFLAGS="-I$PWD/include"
    expect_err libpcre2-dev
    expect_err libsqlite3-dev
    expect_err libzstd-dev
    [[ ! -e config.mak ]]
    ok ./configure --without-libexplain --prefix=/opt/x CFLAGS=-Os
    grep -q '^CFLAGS = -Os$' config.mak
    ! grep -q explain_library config.mak || fail "libexplain is still used"
    refused ./configure --host=no-such-triple
    expect_err 'no-such-triple-gcc cannot build'
}

test_we_link_no_cuda_library_and_the_shim_links_only_libc() {
    expect_equal "$(readelf -d "$BUILD/bin/nvcc-safe" | grep -ciE 'NEEDED.*(cuda|nvidia)')" 0
    expect_equal "$(readelf -d "$BUILD/lib/nvcc-safe/stage-shim" | grep NEEDED | grep -cvE 'lib(c|dl)\.so')" 0
    expect_equal "$(nm "$BUILD/lib/nvcc-safe/stage-shim" | grep -cE 'sqlite|pcre')" 0
}

test_the_man_pages_and_the_manual_name_every_subcommand_and_setting() {
    need man
    local name page
    for page in nvcc-safe.1 nvcc-safe.conf.5; do
        ok man --warnings -l "$ROOT/share/man/$page"
        expect_no_err
        cat "$WORK/out" >>pages.txt
    done
    for name in $(nvcc-safe help | sed -n '/^Subcommands/,$s/^  \([a-z_]*\) .*/\1/p'); do
        grep -qE "^ +$name( |$)" pages.txt || fail "the man pages lack $name"
        grep -qE "\`(nvcc-safe )?${name}[ \`]" "$ROOT/docs/manual.md" || fail "the manual lacks $name"
    done
    [[ $name ]]
}

test_bash_completion() {
    # shellcheck source=share/completions/nvcc-safe.bash
    . "$ROOT/share/completions/nvcc-safe.bash"
    COMP_WORDS=(nvcc-safe rep) COMP_CWORD=1
    _nvcc_safe nvcc-safe
    expect_equal "${COMPREPLY[*]}" "report replay"
    COMP_WORDS=(nvcc-safe log --o) COMP_CWORD=2
    _nvcc_safe nvcc-safe
    expect_equal "${COMPREPLY[*]}" --outcome
}

test_fish_completion() {
    need fish
    # shellcheck disable=SC2016 # for fish to expand
    ok fish --no-config -c 'source $argv[1]; complete -C "nvcc-safe doc"; complete -C "nvcc-safe rules host-lt"
        complete -C "nvcc-safe log --o"' "$ROOT/share/completions/nvcc-safe.fish"
    expect_equal "$(cut -f1 "$WORK/out" | xargs)" "doctor host-lto --outcome"
}

test_zsh_completion() {
    need zsh
    # Completion runs only in a line editor, so one is started on a pseudo-terminal.
    cat >drive.zsh <<'END'
zmodload zsh/zpty
zpty shell zsh -f -i
zpty -w shell "fpath=($1 \$fpath); autoload -U compinit; compinit -u -D"
zpty -w shell $'nvcc-safe vers\t--js\t>typed; echo fini""shed'
zpty -r shell seen '*finished*'
END
    ok timeout 60 zsh -f drive.zsh "$ROOT/share/completions"
    grep -q '^{"version"' typed
}

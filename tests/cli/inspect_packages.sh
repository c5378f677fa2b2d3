# shellcheck shell=bash
# `inspect` reads packages and every kind of archive, and never passes what it did not read.

# Makes pkg/good.o, which runs on sm_90, and pkg/stale_with_a_long_name.o, which does not.
build_objects() {
    mkdir -p pkg
    write_kernel k.cu
    "$NVCC" -gencode arch=compute_80,code=sm_80 -c k.cu -o pkg/stale_with_a_long_name.o
    "$NVCC" -arch=sm_80 -c k.cu -o pkg/good.o
    echo 'print("hello")' >pkg/__init__.py
}

# judged FILE: the status, and each file and unit that fails.
judged() {
    run nvcc-safe inspect --json --targets 90 "$1"
    # shellcheck disable=SC2154 # run sets it
    echo "$status $(jq -r 'select(.gpus[0].verdict == "fails") | "\(.file) \(.gpus[0].failing_units | join(" "))"' "$WORK/out")"
}

unread() {
    run nvcc-safe inspect --targets 90 "$1"
    expect_status 2
    expect_err "$2"
}

test_packages_are_searched() {
    need zip python3 xz bzip2 zstd
    build_objects
    local stale=pkg/stale_with_a_long_name.o name
    zip -qr p.whl pkg
    zip -qr -0 -fz stored64.zip pkg
    python3 -m zipapp pkg -m a:b -p python3 -o app.pyz
    zip -qr - pkg | cat >streamed
    for name in p.tar p.tar.gz p.tar.xz p.tar.bz2 p.tar.zst; do tar -caf $name pkg; done
    for name in p.whl stored64.zip streamed p.tar*; do
        expect_equal "$(judged "$name")" "1 $name:$stale k"
    done
    expect_equal "$(judged app.pyz)" "1 app.pyz:${stale#*/} k"
    gzip -c $stale >alone.o.gz
    expect_equal "$(judged alone.o.gz)" '1 alone.o.gz:alone.o k'
    zip -q p.conda p.tar.zst
    expect_equal "$(judged p.conda)" "1 p.conda:p.tar.zst:$stale k"
    echo 2.0 >debian-binary
    ar rc p.deb debian-binary p.tar.xz
    expect_equal "$(judged p.deb)" "1 p.deb:p.tar.xz:$stale k"

    mkdir dist
    cp p.whl dist
    expect_equal "$(judged dist)" "1 dist/p.whl:$stale k"
    ok nvcc-safe inspect --targets 80 dist
    expect_out '^Of 3 files, 2 with device code; 0 will not run'
    zip -q pure.whl pkg/__init__.py
    gzip </dev/null >empty.gz
    python3 -c 'import zipfile; zipfile.ZipFile("empty.zip", "w").close()'
    ok nvcc-safe inspect --targets 90 pure.whl empty.gz empty.zip
    expect_out '^pure.whl: no device code'
    expect_equal "$(ls -A "$TMPDIR")" ""
}

test_a_package_that_cannot_be_read_is_no_success() {
    need zip
    build_objects
    rm pkg/stale*
    zip -qr whole.whl pkg
    tar -czf whole.tar.gz pkg
    ok nvcc-safe inspect --targets 90 whole.whl whole.tar.gz
    mkdir dist
    local name
    for name in whole.whl whole.tar.gz; do
        head -c "$(($(stat -c %s $name) / 2))" $name >dist/cut
        unread dist 'dist/cut: .*cannot be unpacked'
    done
    rm dist/cut
    echo '<html>404</html>' >dist/p.whl
    unread dist 'p.whl: it cannot be unpacked'
    zip -qr -P secret locked.zip pkg
    unread locked.zip 'cannot be unpacked'
    TMPDIR=/nowhere unread whole.whl 'cannot be unpacked into /nowhere'
    cp whole.whl deep.zip
    for name in {1..7}; do zip -q outer.zip deep.zip && mv outer.zip deep.zip; done
    unread deep.zip 'nested too deep'
    mkdir libraries
    cc -shared -x c /dev/null -o libraries/libarchive.so.13
    LD_LIBRARY_PATH=$PWD/libraries unread whole.whl 'install libarchive'
    expect_equal "$(readelf -d "$BUILD/bin/nvcc-safe" | grep -c libarchive)" 0
}

test_every_kind_of_archive() {
    build_objects
    local stale=stale_with_a_long_name.o archiver format
    ar rcS plain.a pkg/*
    ar rcP paths.a pkg/*
    ar rc nested.a plain.a
    ar rcT thin.a plain.a
    expect_equal "$(judged plain.a)" "1 plain.a $stale"
    expect_equal "$(judged paths.a)" "1 paths.a pkg/$stale"
    expect_equal "$(judged nested.a)" "1 nested.a plain.a($stale)"
    expect_equal "$(judged thin.a)" "1 thin.a plain.a($stale)"
    expect_equal "$(jq '.units | length' "$WORK/out")" 2
    tar -cf thin.tar thin.a
    unread thin.tar 'thin archive cannot be opened'

    archiver=$(clang -print-prog-name=llvm-ar)
    need "$archiver"
    for format in bsd darwin gnu; do
        SYM64_THRESHOLD=1 "$archiver" rc --format=$format $format.a pkg/*
        expect_equal "$(judged $format.a)" "1 $format.a $stale"
    done
    # Only AIX's own `ar` and later ones of LLVM write this, and its first bytes decide.
    mkdir folder
    { echo '<bigaf>' && cat pkg/*; } >folder/aix.a
    unread folder 'holds device code, but is not a supported kind of file'
}

test_device_code_in_other_files_is_not_passed_over() {
    build_objects
    mkdir narrow bare ptx linked
    objcopy -O binary -j .nv_fatbin pkg/good.o code.bin
    echo '.incbin "code.bin"' | as --32 -o narrow/old.o
    unread narrow 'old.o: it holds device code'
    ar rc old.a narrow/old.o
    unread old.a 'old.o: it holds device code'
    as --32 /dev/null -o narrow/old.o
    ok nvcc-safe inspect --targets 90 narrow
    # With no section table.
    cp pkg/good.o bare/k.o
    dd if=/dev/zero of=bare/k.o bs=1 seek=40 count=8 conv=notrunc status=none
    unread bare 'k.o: it holds device code'
    "$NVCC" -arch=sm_80 -ptx k.cu -o ptx/k.ptx
    ok nvcc-safe inspect --targets 90 ptx
    expect_out 'runs after a JIT'
    refused nvcc-safe inspect --targets 75 ptx
    expect_out 'error 209'
    ln -s ../pkg linked/elsewhere
    unread linked 'elsewhere: it is a link to a folder elsewhere, and was not searched'
    ok nvcc-safe inspect --targets 80 linked pkg
}

test_device_code_inside_a_data_file_is_not_passed_over() {
    need zip xz lz4
    build_objects
    mkdir models
    "$NVCC" -gencode arch=compute_80,code=sm_80 -fatbin k.cu
    # The mark lies across the end of the first 64 KiB.
    head -c 65533 /dev/zero | cat - k.fatbin >models/net.plan
    unread models 'net.plan: it holds device code'
    zip -qr p.whl models
    unread p.whl 'p.whl:models/net.plan: it holds device code'
    head -c 200000 /dev/zero >models/net.plan
    zip -qr models/p.whl models
    ok nvcc-safe inspect --targets 90 models
    xz --format=lzma -c pkg/stale*.o >models/k.o.lzma
    expect_equal "$(judged models)" '1 models/k.o.lzma:k.o k'
    lz4 -qc pkg/stale*.o >k.o.lz4
    expect_equal "$(judged k.o.lz4)" '1 k.o.lz4:k.o k'
}

test_nothing_around_a_package_is_passed_over() {
    need zip zstd python3
    build_objects
    mv pkg/stale*.o stale.o
    mkdir folder
    tar -cf good.tar pkg
    tar -cf stale.tar stale.o
    zip -qr good.zip pkg
    head -c 1024 /dev/zero | cat - stale.o | gzip >disk.img.gz
    unread disk.img.gz 'disk.img: it holds device code'
    head -c 1024 /dev/zero | cat - k.cu | gzip >data.img.gz
    ok nvcc-safe inspect --targets 90 data.img.gz
    cat good.tar stale.tar | gzip >both.tar.gz
    expect_equal "$(judged both.tar.gz)" '1 both.tar.gz:stale.o k'
    cat good.tar stale.o >after.tar
    unread after.tar 'cannot be unpacked'
    gzip -c good.tar | cat - stale.o >after.tar.gz
    unread after.tar.gz 'before or after the package'
    cat stale.o good.zip >before.zip
    unread before.zip 'before or after the package'
    cat good.zip stale.o >after.zip
    unread after.zip 'before or after the package|cannot be unpacked'

    # pzstd starts with a frame that holds no data.
    { printf '\x50\x2a\x4d\x18\0\0\0\0' && zstd -c stale.o; } >folder/file
    expect_equal "$(judged folder)" '1 folder/file:file k'
    tar --format=v7 -czf folder/file stale.o
    expect_equal "$(judged folder)" '1 folder/file:stale.o k'
    { printf '#!/bin/sh\nexit\n' && gzip -c stale.tar; } >folder/file
    unread folder 'packed in an unsupported format'
    printf 'hsqs\0\0\0\0' >folder/file
    unread folder 'packed in an unsupported format'
    echo 'hsqs is a word' >folder/file
    python3 -m zipapp pkg -m a:b -p python3 -o folder/program
    ok nvcc-safe inspect --targets 90 folder
    expect_out '^folder/program:good.o'
}

test_a_fat_binary_in_a_programs_data_is_judged() {
    write_kernel k.cu
    "$NVCC" -gencode arch=compute_80,code=sm_80 -fatbin k.cu
    printf '.section .rodata\n.byte 1\n.incbin "k.fatbin"\n' | as -o embedded.o
    expect_equal "$(judged embedded.o)" '1 embedded.o unit 1'
    ok nvcc-safe inspect --targets 80 embedded.o
    # A program that handles fat binaries has their first bytes as a constant.
    printf '.quad 0x00100001ba55ed50, 8, 0\n' | as -o tool.o
    ok nvcc-safe inspect --targets 90 tool.o
    expect_out 'no device code'
    # The kind of its first image becomes one that no toolkit has.
    printf '\x00\x70' | dd of=k.fatbin bs=1 seek=16 conv=notrunc status=none
    unread k.fatbin 'neither a cubin, PTX nor LTO code'
}

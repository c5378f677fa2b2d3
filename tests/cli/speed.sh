# shellcheck shell=bash
# prune, threads, and the compiler caches. How fast they are is for tests/bench.

three_targets=(-gencode 'arch=compute_75,code=sm_75' -gencode 'arch=compute_80,code=sm_80'
    -gencode 'arch=compute_90,code=[sm_90,compute_90]')

test_prune_keeps_what_the_gpus_would_load() {
    write_kernel k.cu
    export NVCC_SAFE_PRUNE=on
    NVCC_SAFE_TARGETS=86 ok nvcc-safe "${three_targets[@]}" -fatbin k.cu
    expect_err 'the result is for sm_86 only'
    expect_equal "$(codes_in k.fatbin)" sm_80
    NVCC_SAFE_TARGETS=75,150 ok nvcc-safe "${three_targets[@]}" -fatbin k.cu
    expect_equal "$(codes_in k.fatbin)" "compute_90 sm_75"
    NVCC_SAFE_TARGETS=none ok nvcc-safe explain --json -- "${three_targets[@]}" -c k.cu
    expect_equal "$(jq -c .changes "$WORK/out")" "[]"
}

test_a_pruned_unit_links_with_an_unpruned_library() {
    local shared='#include <thrust/detail/config.h>
THRUST_NAMESPACE_BEGIN struct place; THRUST_NAMESPACE_END
void fill(thrust::place *where);' two=("${three_targets[@]:0:4}")
    printf '%s\nint main() { fill(nullptr); }\n' "$shared" >main.cu
    printf '%s\nvoid fill(thrust::place *) {}\n' "$shared" >fill.cu
    "$NVCC" "${two[@]}" -c fill.cu
    NVCC_SAFE_PRUNE=on NVCC_SAFE_TARGETS=80 ok nvcc-safe "${two[@]}" -c main.cu
    expect_equal "$(codes_in main.o)" sm_80
    ok "$NVCC" main.o fill.o
}

# The most stages that ran at one moment, over all calls in the log.
most_at_once() {
    nvcc-safe log --json | jq -s '[.[].stages[] | [.start_us, 1], [.start_us + .duration_us - 1, -1]]
        | sort | [foreach .[] as $event (0; . + $event[1])] | max'
}

write_makefile() {
    write_kernel k.cu
    printf '%%.fatbin: k.cu\n\tnvcc-safe %s -fatbin k.cu -o $@\n' "${three_targets[*]}" >Makefile
    (($(nproc) >= 2)) || skip "it takes two cores"
    export NVCC_SAFE_THREADS=auto
}

test_threads_take_a_free_slot_of_makes_and_stay_within_its_limit() {
    write_makefile
    ok make -j2 a.fatbin
    expect_rule threads
    expect_equal "$(most_at_once)" 2
    ok nvcc-safe clean
    ok make -j2 b.fatbin c.fatbin d.fatbin
    expect_equal "$(most_at_once)" 2
    # make says so when it gets back another number of slots than it gave out.
    expect_no_err 'jobserver'
    expect_equal "$(codes_in d.fatbin)" "compute_90 sm_75 sm_80 sm_90"
}

test_threads_run_the_stages_that_others_wait_for_first() {
    need_cuda 12.0
    write_makefile
    # Slow enough that each stage is queued long before its turn, however busy the machine is.
    printf '#!/bin/sh\ncase "$*" in *-D__CUDA_ARCH__=*" -E "*) sleep 1 ;; esac\nexec gcc "$@"\n' >gcc
    chmod +x gcc
    printf 'all:\n\tnvcc-safe -ccbin ./gcc %s -c k.cu\n' "$(printf -- '-gencode arch=compute_%s,code=sm_90 ' 75 80 86 87 89 90)" >Makefile
    ok make -j2
    local order
    order=$(last_call '.stages | sort_by(.start_us) | map(.stage) | join(" ")')
    [[ $order == *cudafe++*preprocessor* ]] || fail "cudafe++ waited for all the preprocessing: $order"
    # The last cicc and the first ptxas may start together.
    [[ $order != *ptxas*cicc*cicc* ]] || fail "a ptxas went before the ciccs: $order"
    expect_equal "$(most_at_once)" 2
}

test_threads_stop_at_an_error() {
    write_makefile
    printf '#ifdef __CUDA_ARCH__\n#error on the device\n#endif\n' >k.cu
    printf 'all:\n\tnvcc-safe -arch=all-major -c k.cu\n' >Makefile
    refused make -j2
    expect_rule threads
    local printed
    printed=$(grep -c 'error: #error on the device' "$WORK/err")
    ((printed >= 1 && printed <= 2)) || fail "the error was printed $printed times"
}

# A job server with one free slot, for a call that make does not start.
use_fifo_job_server() {
    write_makefile
    mkfifo slots
    exec 8<>slots
    printf a >&8
    export MAKEFLAGS="-j2 --jobserver-auth=fifo:$PWD/slots"
}

test_threads_stay_off_with_no_idle_core_and_under_make_j1() {
    write_makefile
    ok make -j1 a.fatbin
    expect_equal "$(last_rules)" ""
    local busy=() i
    for ((i = 0; i < $(nproc --all) + 2; i++)); do
        timeout 120 sh -c "touch busy.$i; while :; do :; done" &
        busy+=($!)
        wait_for test -e "busy.$i"
    done
    run nvcc-safe "${three_targets[@]}" -fatbin k.cu
    kill "${busy[@]}"
    expect_status 0
    expect_equal "$(last_rules) $(most_at_once)" " 1"
}

test_threads_stay_off_where_nvcc_mishandles_them() {
    use_fifo_job_server
    echo 'int main() { return 7; }' >main.cu
    run nvcc-safe "${three_targets[@]}" --run main.cu
    expect_status 7
    mkdir 't d'
    echo precious >t
    TMPDIR="$PWD/t d" ok nvcc-safe "${three_targets[@]}" -fatbin k.cu
    expect_equal "$(<t)" precious
    ok nvcc-safe "${three_targets[@]}" -fatbin k.cu
    expect_rule threads
}

test_threads_go_on_when_a_script_tries_nvcc_again() {
    use_fifo_job_server
    printf '#ifndef SECOND\n#error first try\n#endif\n' >>k.cu
    printf '#!/bin/sh\n"%s" "$@" || exec "%s" -DSECOND "$@"\n' "$NVCC" "$NVCC" >twice
    chmod +x twice
    NVCC_SAFE_NVCC=./twice ok nvcc-safe "${three_targets[@]}" -fatbin k.cu
    expect_rule threads
}

test_a_fifo_job_server_gets_its_slots_back_on_a_signal() {
    write_makefile
    stand_in ptxas <<END
echo >>"$WORK/waiting"
exec sleep 600
END
    mkfifo slots
    exec 8<>slots
    printf ab >&8
    MAKEFLAGS="-j3 --jobserver-auth=fifo:$PWD/slots" nvcc-safe "${three_targets[@]}" -fatbin k.cu &
    # shellcheck disable=SC2016 # evaluated at each try
    wait_for eval '(($(wc -l <"$WORK/waiting") >= 2))'
    kill -TERM $!
    wait $! || true
    expect_equal "$(timeout 1 cat <&8 | fold -w1 | sort | xargs || true)" "a b"
}

test_no_free_slot_means_one_stage_at_a_time() {
    write_makefile
    mkfifo slots
    exec 8<>slots
    MAKEFLAGS="-j2 --jobserver-auth=fifo:$PWD/slots" ok nvcc-safe "${three_targets[@]}" -fatbin k.cu
    expect_equal "$(most_at_once)" 1
}

use_ccache() {
    need ccache
    export NVCC_SAFE_LAUNCHER=ccache CCACHE_DIR=$WORK/ccache
}

# ccache does not trust a file that was written in the last second.
write_aged() {
    cat >"$1"
    touch -d '1 minute ago' "$1"
    sleep 1
}

compiled_something() {
    (($(last_call '.stages | length') > 0))
}

expect_hit() {
    ok nvcc-safe "$@"
    ! compiled_something || fail "no hit for: $*"
}

expect_miss() {
    ok nvcc-safe "$@"
    compiled_something || fail "a stale hit for: $*"
}

test_a_ccache_hit_is_never_stale() {
    use_ccache
    echo '#define HOST_VALUE 1' >value.h
    write_aged k.cu <<'END'
#ifndef __CUDA_ARCH__
#include "value.h"
int host_value() { return HOST_VALUE; }
#endif
__global__ void k(int *data, volatile int *flag) { *data = 1; *flag = 1; }
END
    local command=(-arch=sm_80 -c k.cu -o k.o)
    expect_miss "${command[@]}"
    expect_hit "${command[@]}"
    NVCC_SAFE_LEGACY=off expect_miss "${command[@]}"
    NVCC_SAFE_LEGACY=off expect_hit "${command[@]}"
    expect_err unfenced-publish
    NVCC_SAFE_TARGETS=90 expect_miss "${command[@]}"
    NVCC_APPEND_FLAGS=-G expect_miss "${command[@]}"
    NVCC_SAFE_LEGACY=on expect_miss "${command[@]}"
    NVCC_SAFE_LEGACY=on expect_hit "${command[@]}"
    NVCC_SAFE_LEGACY=on NVCC_SAFE_SKIP=missing-fence expect_miss "${command[@]}"
    # ccache by itself would miss this: only the host's pass reads the file.
    write_aged value.h <<<'#define HOST_VALUE 2'
    expect_miss "${command[@]}"
    expect_equal "$(ls -A "$TMPDIR") $(echo ./*.d)" " ./*.d"
}

test_ccache_sees_a_system_header_change_under_mmd() {
    use_ccache
    mkdir library
    echo '#define VALUE 1' >library/value.h
    write_aged k.cu <<<'#include <value.h>
__global__ void k(int *v) { *v = VALUE; }'
    local command=(-arch=sm_80 -isystem library -MMD -MF k.d -c k.cu -o k.o)
    expect_miss "${command[@]}"
    expect_hit "${command[@]}"
    write_aged library/value.h <<<'#define VALUE 2'
    expect_miss "${command[@]}"
}

test_ccache_sees_a_host_header_change_when_the_dependency_list_is_thrown_away() {
    use_ccache
    echo 'int value = 1;' >value.h
    write_aged k.cu <<<'#ifndef __CUDA_ARCH__
#include "value.h"
#endif'
    local command=(-arch=sm_80 -MD -MF /dev/null -c k.cu -o k.o)
    expect_miss "${command[@]}"
    expect_hit "${command[@]}"
    write_aged value.h <<<'int value = 2;'
    expect_miss "${command[@]}"
}

test_ccache_hits_on_a_repaired_unit_and_keeps_its_dependency_file() {
    use_ccache
    write_aged k.cu <<<'__global__ void k(int *v) { *v = __shfl_down(*v, 1); }
void wait() { cudaThreadSynchronize(); }'
    local command=(-arch=sm_35 --generate-dependencies-with-compile -MF k.d -c k.cu -o k.o)
    expect_miss "${command[@]}"
    mv k.d first.d
    mv k.o first.o
    expect_hit "${command[@]}"
    cmp first.o k.o
    diff -w first.d k.d
}

test_ccache_serves_every_kind_of_output() {
    use_ccache
    write_aged k.cu <<<'__global__ void bump(int *v) { *v += 1; }'
    local kind
    for kind in ptx cubin; do
        expect_miss -arch=sm_80 -$kind k.cu
        mv k.$kind first
        expect_hit -arch=sm_80 -$kind k.cu
        cmp first k.$kind
        "$NVCC" -arch=sm_80 -$kind k.cu
        cmp first k.$kind
    done
    expect_miss -arch=sm_80 --compile k.cu
    expect_hit -arch=sm_80 --compile k.cu
    expect_equal "$(echo k.*)" 'k.cu k.cubin k.o k.ptx'
    # PTX has no headers to list, so it goes past the cache.
    expect_miss -arch=sm_80 -cubin k.ptx
}

test_a_crash_behind_ccache_is_retried() {
    use_ccache
    write_kernel k.cu
    stand_in ptxas <<'END'
((count > 1)) || kill -SEGV $$
exec "$real" "$@"
END
    ok nvcc-safe -arch=sm_80 -c k.cu
    expect_equal "$(last_call .outcome)" recovered
}

test_two_checkouts_share_a_redis_server() {
    use_ccache
    need redis-server
    redis-server --port 0 --unixsocket "$WORK/redis" --save '' >"$WORK/redis.log" &
    # shellcheck disable=SC2064 # the pid is that of now
    trap "kill $!" EXIT
    wait_for test -S "$WORK/redis"
    export CCACHE_REMOTE_STORAGE=redis+unix:$WORK/redis NVCC_SAFE_TARGETS=90
    mkdir one two
    cp "$ROOT/share/example/saxpy.cu" two
    write_aged one/saxpy.cu <two/saxpy.cu
    (cd one && CCACHE_DIR=$WORK/one expect_miss -arch=sm_35 -c saxpy.cu -o saxpy.o)
    (cd two && CCACHE_DIR=$WORK/two expect_hit -arch=sm_35 -c saxpy.cu -o saxpy.o)
    cmp one/saxpy.o two/saxpy.o
    CCACHE_DIR=$WORK/two ok ccache --print-stats
    expect_out $'^remote_storage_hit\t[1-9]'
}

test_a_cache_in_front_gets_a_warning() {
    need ccache
    write_kernel k.cu
    CCACHE_DIR=$WORK/ccache ok ccache nvcc-safe -arch=sm_80 -c k.cu
    expect_err 'warning: ccache runs in front of nvcc-safe.*NVCC_SAFE_LAUNCHER=ccache'
    expect_err 'stale.*\[cache-in-front\]'
}

test_run_moves_a_cache_behind_us() {
    need ccache
    export CCACHE_DIR=$WORK/ccache
    write_aged k.cu <<<'__global__ void k() {}'
    local build=(run -- ccache nvcc -arch=sm_80 -c k.cu -o k.o)
    expect_miss "${build[@]}"
    expect_rule cache-moved
    expect_hit "${build[@]}"
    NVCC_SAFE_TARGETS=90 expect_miss "${build[@]}"
    expect_equal "$(codes_in k.o)" "compute_80 sm_80 sm_90"
}

test_a_cache_that_is_left_in_front_still_leads_to_us() {
    use_ccache
    unset NVCC_SAFE_LAUNCHER
    write_kernel k.cu
    NVCC_SAFE_SKIP=cache-moved ok nvcc-safe run -- ccache nvcc -arch=sm_30 -c k.cu
    expect_err 'warning: ccache runs in front.*\[cache-in-front\]'
    expect_rule dead-target
}

test_a_moved_ccache_keeps_its_choice_of_compiler() {
    use_ccache
    mkdir other
    printf '#!/bin/sh\necho the other one\n' >other/nvcc
    chmod +x other/nvcc
    CCACHE_PATH=$PWD/other ok nvcc-safe run -- ccache nvcc --version
    expect_out 'the other one'
    CCACHE_COMPILER=$PWD/other/nvcc ok nvcc-safe run -- ccache nvcc --version
    expect_out 'the other one'
}

test_a_lone_mf_stays_without_effect_behind_ccache() {
    use_ccache
    write_kernel k.cu
    ok nvcc-safe -arch=sm_80 -MF k.d -c k.cu
    expect_no_err
    [[ ! -e k.d ]]
}

# The second toolkit is the first under another release, which only its --version shows.
test_a_script_that_chooses_its_toolkit_gets_no_stale_hit() {
    use_ccache
    write_kernel k.cu
    touch -d '1 minute ago' k.cu
    cat >nvcc <<END
#!/bin/sh
[ "\$1" = --version ] || exec "$NVCC" "\$@"
"$NVCC" --version | sed "s/release .*/release \$CHOSEN, V\$CHOSEN.1/"
END
    chmod +x nvcc
    export NVCC_SAFE_NVCC=$PWD/nvcc
    CHOSEN=12.1 expect_miss -arch=sm_80 -c k.cu
    CHOSEN=12.1 expect_hit -arch=sm_80 -c k.cu
    CHOSEN=12.2 expect_miss -arch=sm_80 -c k.cu
    expect_equal "$(last_call .toolkit)" 12.2
}

test_a_missing_or_broken_cache_fails_no_build() {
    use_ccache
    write_kernel k.cu
    NVCC_SAFE_LAUNCHER=/nowhere/ccache ok nvcc-safe -arch=sm_80 -c k.cu
    expect_err 'is not installed, so nothing is cached'
    CCACHE_MAXSIZE=nonsense ok nvcc-safe -arch=sm_80 -c k.cu
    expect_err 'compiled without the cache'
}

# Debian's is too old: before 0.9 it keys on one target's pass, and does not run the stages itself.
use_sccache() {
    need_environment sccache 'sccache>=0.9'
    mkdir "$WORK/sccache-bin"
    ln -s "$ENVIRONMENT/bin/sccache" "$WORK/sccache-bin"
    PATH=$WORK/sccache-bin:$PATH
}

test_sccache_caches_modern_units_and_is_bypassed_for_legacy_ones() {
    use_sccache
    export NVCC_SAFE_LAUNCHER=sccache SCCACHE_DIR=$WORK/sccache SCCACHE_SERVER_UDS=$WORK/sccache.socket
    trap 'sccache --stop-server >/dev/null' EXIT
    write_kernel k.cu
    ok nvcc-safe -arch=sm_80 -c k.cu -o k.o
    ok nvcc-safe -arch=sm_80 -c k.cu -o k.o
    expect_no_err
    ok sccache --show-stats
    expect_out '^Cache hits +[1-9]'
    NVCC_SAFE_TARGETS=90 ok nvcc-safe -arch=sm_80 -c k.cu -o k.o
    expect_equal "$(codes_in k.o)" "compute_80 sm_80 sm_90"
    expect_rule launcher-bypass
    echo '__device__ int x; void set(int v) { cudaMemcpyToSymbol("x", &v, 4); }' >named.h
    echo '#include "named.h"' >named.cu
    ok nvcc-safe -arch=sm_80 -c named.cu -o named.o
    expect_rule symbol-by-name
    ok nvcc-safe -arch=sm_35 -c k.cu -o k.o
    expect_rule launcher-bypass
    compiled_something
}

test_sccache_in_front_does_not_drop_a_repair_in_silence() {
    use_sccache
    export SCCACHE_DIR=$WORK/sccache SCCACHE_SERVER_UDS=$WORK/sccache.socket
    trap 'sccache --stop-server >/dev/null' EXIT
    write_kernel k.cu
    ok sccache nvcc-safe -arch=sm_80 -c k.cu -o k.o
    refused sccache nvcc-safe -arch=sm_35 -c k.cu -o old.o
    expect_err 'sccache runs in front of nvcc-safe.*NVCC_SAFE_LAUNCHER=sccache'
    NVCC_SAFE_SKIP=cache-in-front ok sccache nvcc-safe -arch=sm_35 -c k.cu -o old.o
}

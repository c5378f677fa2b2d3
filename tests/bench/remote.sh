# shellcheck shell=bash
# An old project with its guard and CUDA 12.9: the first machine's build, and that of a second one
# with an empty home, which shares only a Redis server on this machine's loopback address.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"
# shellcheck source=tests/cli/recipes.sh
. "$ROOT/tests/cli/recipes.sh"
need ccache
need_toolkit 12.9
start_redis
trap 'kill $redis_pid; rm -rf "$WORK"' EXIT
export NVCC_SAFE_NVCC=$ENVIRONMENT/bin/nvcc NVCC_SAFE_TARGETS=90

make_machine first
ok build_on first
before_uncached() { make_machine uncached; }
uncached() { (cd "$WORK/uncached/checkout" && HOME=$WORK/uncached nvcc-safe run -- make); }
before_served() { make_machine second; }
served() { build_on second; }
after_served() { expect_equal "$(stages_on second)" 0; }
race "${ROUNDS:-5}" uncached served

row "A new machine's first build (medians)" 'no cache, ms' 'remote, ms' faster
row "the example, with its guard" "${median[uncached]}" "${median[served]}" \
    "$(calculate %.1f "${median[uncached]} / ${median[served]}")"

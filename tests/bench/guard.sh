# shellcheck shell=bash
# What the guard adds to a launch. Both builds take turns in one process.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"
if ! (need_gpu) >/dev/null; then
    echo "The cost of the guard: skipped, there is no GPU"
    exit 0
fi
export NVCC_SAFE_TARGETS=local NVCC_SAFE_QUIET=on

for guard in off on; do
    NVCC_SAFE_GUARD=$guard nvcc-safe -O2 -arch=native -shared -Xcompiler -fPIC "$ROOT/tests/bench/launch.cu" -o $guard.so
done
echo "A launch on $(nvidia-smi --query-gpu=name --format=csv,noheader | head -n 1), microseconds (medians of 1,000 rounds)"
row "" without with ratio
python3 - <<'END' | while IFS=, read -ra cells; do row "${cells[@]}"; done
import ctypes, statistics
builds = [ctypes.CDLL(f"./{guard}.so").launch_us for guard in ("off", "on")]
for build in builds:
    build.restype = ctypes.c_double
for with_twin, label in enumerate(("A kernel", "A kernel that has a twin and does not need it")):
    times = [[build(with_twin) for build in builds] for _ in range(1000)]
    assert min(map(min, times)) > 0
    without, guarded = map(statistics.median, zip(*times))
    print(f"{label},{without:.3f},{guarded:.3f},{guarded / without:.3f}")
END

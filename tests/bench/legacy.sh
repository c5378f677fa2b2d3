#!/bin/bash
# What repairs cost a build: `nvcc-safe run -- make` on code for sm_35, against `make` on the same
# code ported by hand for the one wanted GPU. Tiny units are the worst case for the ratios. It counts
# processor time, unit by unit, which other work on the machine disturbs the least.
# shellcheck source=tests/bench/lib.sh
. "$(dirname "$0")/lib.sh"
need_cuda 13.0

# unit NAME: from stdin. Lines that start with - are the old code's, and those with + the port's.
unit() {
    local text
    text=$(cat)
    sed '/^+/d; s/^-//' <<<"$text" >"all/$1.cu"
    sed '/^-/d; s/^+//' <<<"$text" >"ported/$1.cu"
}

mkdir all ported
unit wait <<'END'
__global__ void bump(int *v) { v[threadIdx.x] += 1; }
-void wait_for(int *v) { bump<<<1, 32>>>(v); cudaThreadSynchronize(); }
+void wait_for(int *v) { bump<<<1, 32>>>(v); cudaDeviceSynchronize(); }
END
unit clock <<'END'
__global__ void spin(long long ticks) { for (long long end = clock64() + ticks; clock64() < end;); }
-void pause(int d) { cudaDeviceProp p; cudaGetDeviceProperties(&p, d); spin<<<1, 1>>>(p.clockRate); }
+void pause(int d) { int k; cudaDeviceGetAttribute(&k, cudaDevAttrClockRate, d); spin<<<1, 1>>>(k); }
END
unit texture <<'END'
-texture<float> line;
-__global__ void copy(float *to) { to[threadIdx.x] = tex1Dfetch(line, threadIdx.x); }
-void load(float *to, float *from) { cudaBindTexture(0, line, from, 128); copy<<<1, 32>>>(to); }
+__global__ void copy(float *to, cudaTextureObject_t t) { to[threadIdx.x] = tex1Dfetch<float>(t, threadIdx.x); }
+void load(float *to, float *from) {
+    cudaResourceDesc memory = {cudaResourceTypeLinear};
+    cudaTextureDesc sampler = {};
+    cudaTextureObject_t line;
+    memory.res.linear = {from, cudaCreateChannelDesc<float>(), 128};
+    cudaCreateTextureObject(&line, &memory, &sampler, 0);
+    copy<<<1, 32>>>(to, line);
+}
END
unit sum <<'END'
-__global__ void sum(int *v) { for (int s = 16; s; s /= 2) v[threadIdx.x] += __shfl_down(v[threadIdx.x], s); }
+__global__ void sum(int *v) { for (int s = 16; s; s /= 2) v[threadIdx.x] += __shfl_down_sync(~0u, v[threadIdx.x], s); }
END
unit fetch <<'END'
__global__ void clear(int *v) { v[threadIdx.x] = 0; }
-void fetch(int *v) { cudaMemPrefetchAsync(v, 128, 0); clear<<<1, 32>>>(v); }
+void fetch(int *v) { cudaMemPrefetchAsync(v, 128, {cudaMemLocationTypeDevice, 0}, 0); clear<<<1, 32>>>(v); }
END
unit several <<'END'
-texture<float> line;
-__global__ void sum(float *to) { to[threadIdx.x] = __shfl_down(tex1Dfetch(line, threadIdx.x), 1); }
-void add(float *to) { sum<<<1, 32>>>(to); cudaThreadSynchronize(); }
+__global__ void sum(float *to, cudaTextureObject_t t) { to[threadIdx.x] = __shfl_down_sync(~0u, tex1Dfetch<float>(t, threadIdx.x), 1); }
+void add(float *to, cudaTextureObject_t line) { sum<<<1, 32>>>(to, line); cudaDeviceSynchronize(); }
END
unit adaptor <<'END'
#include <thrust/device_vector.h>
#include <thrust/transform_reduce.h>
-struct square : thrust::unary_function<float, float> {
+struct square {
    __host__ __device__ float operator()(float x) const { return x * x; }
};
float norm(const thrust::device_vector<float> &v) { return thrust::transform_reduce(v.begin(), v.end(), square(), 0.f, thrust::plus<float>()); }
END
unit order <<'END'
#include <thrust/device_vector.h>
+#include <thrust/sort.h>
void order(thrust::device_vector<int> &v) { thrust::sort(v.begin(), v.end()); }
END
for name in adaptor order; do
    cp all/$name.cu all/${name}11.cu
    cp ported/$name.cu ported/${name}11.cu
done

cat >ported/Makefile <<'END'
%.o: %.cu; nvcc -arch=sm_90 -c $<
END
sed s/sm_90/sm_35/ ported/Makefile >all/Makefile
# shellcheck disable=SC2016 # for make to expand
echo '%11.o: %11.cu; nvcc -arch=sm_35 -std=c++11 -c $<' >>all/Makefile
tiny=(wait clock texture sum fetch) thrust=(adaptor order) cxx11=(adaptor11 order11)
# UNITS=order11 measures only that unit.
read -ra units <<<"${UNITS:-${tiny[*]} several ${thrust[*]} ${cxx11[*]}}"
export NVCC_SAFE_TARGETS=90

# timed SERIES UNIT COMMAND...
timed() {
    local TIMEFORMAT="$1 $2 %U %S"
    { time ok "${@:3}"; } 2>>"$WORK/times"
}

for ((round = 0; round < ${ROUNDS:-5}; round++)); do
    # Forgets the repairs, and learns the toolkit again, as that happens once for a machine.
    ok nvcc-safe clean
    ok nvcc-safe -arch=sm_35 -ptx ported/wait.cu
    for name in "${units[@]}"; do
        timed first "$name" nvcc-safe run -- make -BC all "$name.o"
        timed ported "$name" make -BC ported "$name.o"
        timed again "$name" nvcc-safe run -- make -BC all "$name.o"
        timed modern "$name" nvcc-safe run -- make -BC ported "$name.o"
    done
done

# total SERIES UNIT...: the sum of their best times.
total() {
    awk -v series="$1" -v units=" ${*:2} " '$1 == series && index(units, " " $2 " ") {
        if (!($2 in best) || $3 + $4 < best[$2]) best[$2] = $3 + $4
    } END { for (unit in best) sum += best[unit]; print sum }' "$WORK/times"
}

# report LABEL UNIT...
report() {
    local ported series ratios=()
    ported=$(total ported "${@:2}")
    [[ $ported ]] || return 0
    for series in first again modern; do
        ratios+=("$(calculate %.3f "$(total "$series" "${@:2}") / $ported")")
    done
    row "$1" "$(calculate %.2f "$ported")" "${ratios[@]}"
}
row "Each unit at its best of ${ROUNDS:-5}" 'ported, CPU s' 'first build' rebuild 'ported, by us'
for name in "${tiny[@]}"; do report "  $name" "$name"; done
report "Five tiny units, one repair each" "${tiny[@]}"
report "A tiny unit with three repairs" several
report "Two Thrust units" "${thrust[@]}"
report "The same with -std=c++11" "${cxx11[@]}"
row "The goal" "" 1.15 1.03 1.01

# shellcheck shell=bash
# A reduction within a warp is found in the PTX, however its source is spelt.

# marked_functions PTX: those with a repaired step.
marked_functions() {
    awk '/\.(entry|func) / { name = $0 } /reduction-step/ { print name }' "$1" | sort -u
}

# compile_bodies: each line of stdin becomes a kernel, named k1, k2 and so on.
compile_bodies() {
    awk '{ print "extern \"C\" __global__ void k" NR "(int *in) { __shared__ int a[512]; int t = threadIdx.x;"
        print "a[t] = in[t]; __syncthreads();"; print; print "__syncthreads(); in[t] = a[t]; }" }' >k.cu
    ok nvcc-safe -arch=sm_35 -ptx k.cu
}

test_every_spelling_is_repaired() {
    ok nvcc-safe -arch=sm_13 -Werror all-warnings -ptx "$ROOT/tests/gpu/behaviour/spellings.cu"
    expect_no_err warning
    expect_equal "$(marked_functions spellings.ptx | wc -l)" 11
    # Two stores fill each array, and each of the six steps has its own.
    expect_equal "$(awk '/\.entry/ { name = $3 } /st\.shared/ { stores[name]++ }
        END { for (name in stores) if (stores[name] < 8) print name }' spellings.ptx | grep -oE '[a-z_]{6,}' | sort | xargs)" \
        'by_block_size not_inlined'
}

test_short_trees_scans_and_loops_are_repaired() {
    compile_bodies <<'END'
if (t < 32) { a[t] += a[t + 32]; a[t] += a[t + 16]; }
if (t < 16) a[t] = max(a[t], a[t + 16]); if (t < 8) a[t] = max(a[t], a[t + 8]);
if (a[t] < a[t + 16]) a[t] = a[t + 16]; else t += 0; if (a[t] < a[t + 8]) a[t] = a[t + 8];
for (int s = 16; s > 0; s >>= 1) if (t < s) a[t] += a[t + s];
if (t >= 2) { a[t] += a[t - 1]; a[t] += a[t - 2]; }
if (t >= 2) { int v = a[t - 1]; a[t] += v; v = a[t - 2]; a[t] += v; }
for (int s = blockDim.x / 2; s; s /= 2) { if (t < s) a[t] += a[t + s]; if (s > 32) __syncthreads(); }
switch (blockDim.x) { case 32: a[t] += a[t + 16]; default: a[t] += a[t + 8]; a[t] += a[t + 4]; }
in[t] += in[t + 16]; a[t] += a[t + 16]; in[t] += in[t + 8];
END
    expect_equal "$(marked_functions k.ptx | grep -o 'k[0-9]*(' | xargs)" 'k1( k2( k3( k4( k5( k6( k7( k8( k9('
}

test_look_alikes_are_left_alone() {
    compile_bodies <<'END'
a[t] += a[t + 32]; __syncthreads(); a[t] += a[t + 16];
for (int s = 16; s > 0; s >>= 1) { if (t < s) a[t] += a[t + s]; __syncwarp(); }
for (int s = blockDim.x / 2; s; s /= 2) { if (t < s) a[t] += a[t + s]; __syncthreads(); }
volatile int *v = a; v[t] += v[t + 32]; v[t] += v[t + 16];
int own[8] = {t}; own[t] += own[t + 2]; own[t] += own[t + 1]; a[t] = own[*in];
if (!t) for (int j = 0; j < 4; j++) { a[j] += a[j + 2]; a[j] += a[j + 1]; }
int row = t * 8; a[row] += a[row + 4]; a[row] += a[row + 2];
for (int s = *in; s; s /= 2) a[t * 8] += a[t * 8 + s];
for (int s = *in; s; s /= 2) a[t] += a[t + s * 32];
a[t] += a[t + 128]; a[t] += a[t + 64];
for (int s = 64; s < 256; s += 64) a[t] += a[t + s];
if (t < 8) a[t] = a[t + 8] + a[t + 16];
END
    expect_equal "$(marked_functions k.ptx)" ''
}

test_a_helper_that_other_code_uses_gets_no_fence() {
    cat >k.cu <<'END'
__device__ inline void merge(int &into, const int &other) { into += other; }
extern "C" __global__ void sum(int *v) { __shared__ int a[64]; const int t = threadIdx.x; a[t] = v[t]; __syncthreads();
    for (int gap = 16; gap; gap /= 2) merge(a[t], a[t + gap]);
    v[t] = a[0]; }
extern "C" __global__ void add(int *v) { merge(v[0], v[1]); }
END
    ok nvcc-safe -arch=sm_35 -ptx k.cu
    expect_equal "$(marked_functions k.ptx)" '.visible .entry sum('
}

test_a_step_has_its_line_in_a_folder_with_any_name() {
    mkdir büro
    cp "$ROOT"/tests/gpu/behaviour/{plain_sums.cu,check.h} büro
    ok nvcc-safe -arch=sm_80 -ptx "$PWD/büro/plain_sums.cu"
    expect_err 'büro/plain_sums.cu:11: .*\[warp-reduction\]'
}

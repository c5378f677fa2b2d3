# shellcheck shell=bash
# A fence or a bypass of L1 costs time, so each takes evidence that data passes by way of a wait.

# expect_repairs 'RULE...' [OPTION...]: these, and no others, act on the source on stdin.
expect_repairs() {
    cat >k.cu
    ok nvcc-safe -arch=sm_35 "${@:2}" -ptx k.cu
    expect_equal "$(last_call '[.changes[].rule | select(test("missing-fence|stale-loads"))] | sort | join(" ")')" "$1"
}

test_a_stop_flag_is_no_wait() {
    expect_repairs '' <<'END'
__global__ void search(int *seen, const int *table, int keys, volatile int *found) {
    for (int key = threadIdx.x; key < keys && !*found; key += blockDim.x)
        if ((seen[key & 255] += table[key]) == 7) *found = 1;
}
__global__ void draw(int *next, int *seen, volatile int *found) {
    while (!*found)
        if (seen[atomicAdd(next, 1)]++ == 7) *found = 1;
}
__global__ void relax(float *rows, int n, volatile int *stop) {
    float *row = rows + threadIdx.x * n;
    while (!*stop) {
        for (int i = 1; i < n; i++) row[i] = (row[i] + row[i - 1]) / 2;
        if (row[n - 1] < 1) *stop = 1;
    }
}
END
    # What follows the loop does wait.
    expect_repairs 'missing-fence stale-loads' <<'END'
__global__ void chain(int *sums, int *spins, volatile int *ready) {
    for (int count = 0; !ready[blockIdx.x - 1];) spins[blockIdx.x] = ++count;
    sums[blockIdx.x] = sums[blockIdx.x - 1] + 1;
    ready[blockIdx.x] = 1;
}
END
    expect_repairs 'missing-fence stale-loads' <<'END'
__global__ void pass_on(int *queue, volatile int *tail, int end) {
    for (int head = 0; head < end;)
        if (head < *tail) { queue[head + 1] = queue[head] + 1; *tail = ++head + 1; }
}
END
}

test_a_table_that_nothing_writes_is_never_stale() {
    local kernel='__global__ void k(int *row, const int *table, volatile int *turn, int count) {
        while (*turn != blockIdx.x) {}
        int sum = 0;
        for (int i = 0; i < count; i++) sum += READ[i];
        row[blockIdx.x] = sum; __threadfence(); *turn = blockIdx.x + 1; }'
    expect_repairs '' -DREAD=table <<<"$kernel"
    expect_repairs stale-loads -DREAD=row <<<"$kernel"
    # Many loads keep their cache, and one fence empties it.
    expect_err 'put a fence after the wait'
    ! grep -q '\.cg' k.ptx || fail "the loads bypass L1"
}

test_a_flag_and_its_value_in_one_word_need_no_fence() {
    local kernel='__global__ void k(int *ticket, const int *in, int *out, volatile int *state) {
        const int b = atomicAdd(ticket, 1);
        int word;
        while (!(word = state[b - 1])) {}
        out[b] = word + in[b] + ALSO;
        state[b] = word + in[b]; }'
    expect_repairs '' -DALSO=0 <<<"$kernel"
    expect_repairs 'missing-fence stale-loads' '-DALSO=out[b-1]' <<<"$kernel"
}

test_a_flag_with_no_waiter_in_the_unit_needs_a_reader_that_could_wait() {
    local kernel='__global__ void k(int *data, volatile int *flag) { data[threadIdx.x] = 1; WHEN *flag = 1; }
        void allocate(int **flag) { ALLOCATE(flag, 4); }'
    local once='-DWHEN=__syncthreads();if(!threadIdx.x)'
    expect_repairs missing-fence -DALLOCATE=cudaMallocHost -Xcompiler "'$once'" <<<"$kernel"
    expect_repairs '' -DALLOCATE=cudaMalloc -Xcompiler "'$once'" <<<"$kernel"
    expect_repairs '' -DALLOCATE=cudaMallocHost -DWHEN= <<<"$kernel"
}

test_two_kernels_that_take_turns_with_one_flag() {
    expect_repairs 'missing-fence stale-loads' <<'END'
__global__ void produce(int *box, volatile int *full, int n) {
    for (int i = 0; i < n; i++) { while (*full) {} *box = i; *full = 1; }
}
__global__ void consume(int *box, volatile int *full, int *out, int n) {
    for (int i = 0; i < n; i++) { while (!*full) {} out[i] = *box; *full = 0; }
}
END
    expect_err 'the flag that produce writes'
}

test_the_valid_kernels_that_communicate_get_no_such_repair() {
    local source
    grep -lE 'volatile|atomic(CAS|Exch)' "$ROOT"/tests/bench/valid/*.cu | while read -r source; do
        ok nvcc-safe -arch=sm_30 -ptx "$source" -o k.ptx
        expect_no_err '\[(missing-fence|stale-loads|warp-reduction)\]|warning'
    done
}

test_a_warp_that_fills_a_table_by_atomics_keeps_lock_step_beside_a_newer_target() {
    cat >k.cu <<'END'
__global__ void count(const int *keys, int *out)
{
    __shared__ int bins[32];
    bins[threadIdx.x] = 0;
    __syncthreads();
    atomicAdd(&bins[keys[threadIdx.x] & 31], 1);
    BARRIER;
    out[threadIdx.x] = bins[threadIdx.x];
}
END
    local targets=(-gencode 'arch=compute_60,code=sm_60' -gencode 'arch=compute_80,code=compute_80')
    ok nvcc-safe "${targets[@]}" -DBARRIER= -c k.cu
    expect_err 'k.cu:8: .*\[lock-step\]'
    ok nvcc-safe "${targets[@]}" '-DBARRIER=__syncthreads()' -c k.cu
    expect_no_err 'lock-step'
}

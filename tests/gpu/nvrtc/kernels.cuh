// One kernel for each macro. It runs as one warp on zeroed memory, and stores 1 in out[0] if it is right.

__device__ int sum_of_lanes()
{
    __shared__ volatile int cells[48];
    const int t = threadIdx.x;
    cells[t] = t;
    cells[32 + t % 16] = 0;
#pragma unroll 1
    for (int step = 16; step; step /= 2)
        cells[t] += cells[t + step];
    return cells[0];
}

__device__ __noinline__ bool try_lock(int *lock)
{
    return atomicCAS(lock, 0, 1) == 0;
}

#ifdef OWN_SHUFFLE
template <class T> __device__ T __shfl(T value, int lane, int width = 32)
{
    return __shfl_sync(~0u, value, lane, width);
}
#elif defined DOUBLE_SHUFFLE
__device__ double __shfl(double value, int lane)
{
    return __hiloint2double(__shfl(__double2hiint(value), lane), __shfl(__double2loint(value), lane));
}
#endif

struct large {
    int values[2000];
};

#ifdef LARGE_PARAMETER
extern "C" __global__ void other(int *out, large in)
{
    *out = in.values[1999];
}
#endif

extern "C" __global__ void k(int *out)
{
    const int t = threadIdx.x;
    volatile int *cells = out + 1;
    bool right = true;
#if defined PLAIN
#elif defined SUM || defined LARGE_PARAMETER
    right = sum_of_lanes() == 496;
#elif defined SUM_AND_UPDATE
    int old = out[1], seen;
    do {
        seen = old;
        old = atomicCAS(out + 1, seen, seen + 2);
    } while (old != seen);
    right = sum_of_lanes() == 496;
#elif defined SHUFFLE || defined DOUBLE_SHUFFLE || defined OWN_SHUFFLE
    right = __shfl(t, 5) == 5 && __shfl(t + 0.5, 5) == 5.5;
#elif defined VOTE
    right = __ballot(t < 4) == 15;
#elif defined SHORT_VOTE
    right = any(t == 7) && !all(t == 7);
#elif defined INLINE_PTX
    int from = -1;
    asm volatile("{ .reg .pred p; setp.lt.s32 p, %1, 16; @p shfl.idx.b32 %0, %1, 3, 31; }" : "+r"(from) : "r"(t));
    right = from == 3;
#elif defined TANH
    for (float x = 1e-6f + out[9]; x < 200; x *= 1.1f)
        right &= fabs(tanhf(x) / tanh((double)x) - 1) < 5e-4 && fabs(tanhf(-x) / tanh((double)x) + 1) < 5e-4;
    right &= __shfl(t, 5) == 5;
#elif defined BIT_FIELDS
    int mask, extended;
    asm("bmsk.clamp.b32 %0, %1, 3;" : "=r"(mask) : "r"(t + 2));
    asm("szext.wrap.s32 %0, %1, 36;" : "=r"(extended) : "r"(t + 15));
    right = __shfl(mask, 0) == 28 && extended == -1;
#elif defined NEWER
    asm volatile(NEWER);
    right = any(t == 7) && __shfl(t, 5) == 5;
#elif defined LOCK || defined LOCK_AND_VOTE
    while (atomicCAS(out + 9, 0, 1)) {
    }
    ++*cells;
    __threadfence();
    atomicExch(out + 9, 0);
    __syncthreads();
    right = *cells == 32;
#ifdef LOCK_AND_VOTE
    right = __all(right);
#endif
#elif defined CALLED_LOCK
    while (!try_lock(out + 9)) {
    }
    ++*cells;
    cells[8] = 0;
#elif defined TICKET
    const int ticket = atomicAdd(out + 9, 1);
    while (*cells != ticket) {
    }
    *cells = ticket + 1;
#elif defined SHARED_FLAG
    __shared__ volatile int turn;
    turn = 31;
    __syncthreads();
    while (turn != t) {
    }
    turn = t - 1;
#elif defined FENCED_FLAG
    while (out[1] != t)
        __threadfence();
    *cells = t + 1;
#elif defined ATOMIC_POLL
    while (atomicAdd(out + 1, 0) != t) {
    }
    *cells = t + 1;
#else
    misspelt();
#endif
    if (t == 0)
        *out = right;
}

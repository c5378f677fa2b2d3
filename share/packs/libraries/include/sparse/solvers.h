/* Triangular and tridiagonal solvers, and incomplete factorisations.
 *
 * The triangular ones are the block solvers with blocks of one. SpSV would not do: it keeps the
 * values that it analysed, and old programs analyse a matrix and then solve with its factors. */
#ifndef NVCC_SAFE_SPARSE_SOLVERS_H
#define NVCC_SAFE_SPARSE_SOLVERS_H
#ifdef __GNUC__
#pragma GCC system_header
#endif

#include "job.h"

#define NVCC_SAFE_BY_ROWS CUSPARSE_DIRECTION_ROW
#define NVCC_SAFE_LEVELS CUSPARSE_SOLVE_POLICY_USE_LEVEL
#define NVCC_SAFE_ENTRIES(T)                                                                       \
    cusparseMatDescr_t kind, const T *values, const int *starts, const int *indices

/* Types of their own, as they were, which point to the block solvers' objects. */
typedef struct nvcc_safe_csrsv2Info *csrsv2Info_t;
typedef struct nvcc_safe_csrsm2Info *csrsm2Info_t;

#define NVCC_SAFE_SOLVER_INFO(name)                                                                \
    NVCC_SAFE_INLINE cusparseStatus_t cusparseCreateCsr##name##Info(csr##name##Info_t *info)       \
    {                                                                                              \
        bsr##name##Info_t made = 0;                                                                \
        const cusparseStatus_t status = cusparseCreateBsr##name##Info(info ? &made : 0);           \
        if (info)                                                                                  \
            *info = (csr##name##Info_t)made;                                                       \
        return status;                                                                             \
    }                                                                                              \
    NVCC_SAFE_INLINE cusparseStatus_t cusparseDestroyCsr##name##Info(csr##name##Info_t info)       \
    {                                                                                              \
        return cusparseDestroyBsr##name##Info((bsr##name##Info_t)info);                            \
    }                                                                                              \
    NVCC_SAFE_INLINE cusparseStatus_t cusparseXcsr##name##_zeroPivot(                              \
        cusparseHandle_t handle, csr##name##Info_t info, int *position)                            \
    {                                                                                              \
        return cusparseXbsr##name##_zeroPivot(handle, (bsr##name##Info_t)info, position);          \
    }

NVCC_SAFE_SOLVER_INFO(sv2)
NVCC_SAFE_SOLVER_INFO(sm2)

#define NVCC_SAFE_SECOND_SOLVERS(L, T, type)                                                       \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csrsv2_bufferSize(                              \
        cusparseHandle_t handle, cusparseOperation_t operation, int m, int count,                  \
        NVCC_SAFE_ENTRIES(T), csrsv2Info_t info, int *size)                                        \
    {                                                                                              \
        return cusparse##L##bsrsv2_bufferSize(handle, NVCC_SAFE_BY_ROWS, operation, m, count,      \
                                              kind, (T *)values, starts, indices, 1,               \
                                              (bsrsv2Info_t)info, size);                           \
    }                                                                                              \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csrsv2_bufferSizeExt(                           \
        cusparseHandle_t handle, cusparseOperation_t operation, int m, int count,                  \
        NVCC_SAFE_ENTRIES(T), csrsv2Info_t info, size_t *size)                                     \
    {                                                                                              \
        int bytes = 0;                                                                             \
        cusparseStatus_t status = cusparse##L##csrsv2_bufferSize(                                  \
            handle, operation, m, count, kind, values, starts, indices, info, &bytes);             \
        *size = (size_t)bytes;                                                                     \
        return status;                                                                             \
    }                                                                                              \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csrsv2_analysis(                                \
        cusparseHandle_t handle, cusparseOperation_t operation, int m, int count,                  \
        NVCC_SAFE_ENTRIES(T), csrsv2Info_t info, cusparseSolvePolicy_t policy, void *buffer)       \
    {                                                                                              \
        return cusparse##L##bsrsv2_analysis(handle, NVCC_SAFE_BY_ROWS, operation, m, count, kind,  \
                                            values, starts, indices, 1, (bsrsv2Info_t)info,        \
                                            policy, buffer);                                       \
    }                                                                                              \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csrsv2_solve(                                   \
        cusparseHandle_t handle, cusparseOperation_t operation, int m, int count, const T *alpha,  \
        NVCC_SAFE_ENTRIES(T), csrsv2Info_t info, const T *f, T *x, cusparseSolvePolicy_t policy,   \
        void *buffer)                                                                              \
    {                                                                                              \
        return cusparse##L##bsrsv2_solve(handle, NVCC_SAFE_BY_ROWS, operation, m, count, alpha,    \
                                         kind, values, starts, indices, 1, (bsrsv2Info_t)info, f,  \
                                         x, policy, buffer);                                       \
    }                                                                                              \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csrsm2_bufferSizeExt(                           \
        cusparseHandle_t handle, int algorithm, cusparseOperation_t on_a,                          \
        cusparseOperation_t on_b, int m, int n, int count, const T *alpha, NVCC_SAFE_ENTRIES(T),   \
        const T *b, int ldb, csrsm2Info_t info, cusparseSolvePolicy_t policy, size_t *size)        \
    {                                                                                              \
        int bytes = 0;                                                                             \
        cusparseStatus_t status = cusparse##L##bsrsm2_bufferSize(                                  \
            handle, NVCC_SAFE_BY_ROWS, on_a, on_b, m, n, count, kind, (T *)values, starts,         \
            indices, 1, (bsrsm2Info_t)info, &bytes);                                               \
        *size = (size_t)bytes;                                                                     \
        return status;                                                                             \
    }                                                                                              \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csrsm2_analysis(                                \
        cusparseHandle_t handle, int algorithm, cusparseOperation_t on_a,                          \
        cusparseOperation_t on_b, int m, int n, int count, const T *alpha, NVCC_SAFE_ENTRIES(T),   \
        const T *b, int ldb, csrsm2Info_t info, cusparseSolvePolicy_t policy, void *buffer)        \
    {                                                                                              \
        return cusparse##L##bsrsm2_analysis(handle, NVCC_SAFE_BY_ROWS, on_a, on_b, m, n, count,    \
                                            kind, values, starts, indices, 1, (bsrsm2Info_t)info,  \
                                            policy, buffer);                                       \
    }                                                                                              \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csrsm2_solve(                                   \
        cusparseHandle_t handle, int algorithm, cusparseOperation_t on_a,                          \
        cusparseOperation_t on_b, int m, int n, int count, const T *alpha, NVCC_SAFE_ENTRIES(T),   \
        T *b, int ldb, csrsm2Info_t info, cusparseSolvePolicy_t policy, void *buffer)              \
    {                                                                                              \
        return cusparse##L##bsrsm2_solve(handle, NVCC_SAFE_BY_ROWS, on_a, on_b, m, n, count,       \
                                         alpha, kind, values, starts, indices, 1,                  \
                                         (bsrsm2Info_t)info, b, ldb, b, ldb, policy, buffer);      \
    }

NVCC_SAFE_FOUR_TYPES(NVCC_SAFE_SECOND_SOLVERS)

/* The first solvers took the triangle and the diagonal from the matrix of each solve, whatever had
 * been analysed. So the analysis waits for a solve, and holds while these stay the same. */
struct nvcc_safe_triangle {
    const int *starts, *indices;
    int type, operation, rows, base, fill, diagonal;
};

typedef struct cusparseSolveAnalysisInfo {
    int count;
    struct nvcc_safe_triangle analysed;
    cusparseMatDescr_t kind;
    csrsv2Info_t solver;
    void *buffer;
} * cusparseSolveAnalysisInfo_t;

NVCC_SAFE_INLINE cusparseStatus_t nvcc_safe_forget_analysis(cusparseSolveAnalysisInfo_t info,
                                                            int count)
{
    if (!info)
        return CUSPARSE_STATUS_INVALID_VALUE;
    if (info->buffer)
        cudaFree(info->buffer);
    if (info->solver)
        cusparseDestroyCsrsv2Info(info->solver);
    if (info->kind)
        cusparseDestroyMatDescr(info->kind);
    memset(info, 0, sizeof *info);
    info->count = count;
    return CUSPARSE_STATUS_SUCCESS;
}

NVCC_SAFE_INLINE cusparseStatus_t cusparseCreateSolveAnalysisInfo(cusparseSolveAnalysisInfo_t *info)
{
    *info = (cusparseSolveAnalysisInfo_t)calloc(1, sizeof **info);
    return *info ? CUSPARSE_STATUS_SUCCESS : CUSPARSE_STATUS_ALLOC_FAILED;
}

NVCC_SAFE_INLINE cusparseStatus_t cusparseDestroySolveAnalysisInfo(cusparseSolveAnalysisInfo_t info)
{
    nvcc_safe_forget_analysis(info, 0);
    free(info);
    return CUSPARSE_STATUS_SUCCESS;
}

/* The successors take only general matrices, of which they read one triangle. */
NVCC_SAFE_INLINE cusparseStatus_t nvcc_safe_general_kind(cusparseMatDescr_t *general,
                                                         cusparseMatDescr_t kind)
{
    cusparseStatus_t status = cusparseCreateMatDescr(general);
    if (status == CUSPARSE_STATUS_SUCCESS) {
        cusparseSetMatIndexBase(*general, cusparseGetMatIndexBase(kind));
        cusparseSetMatFillMode(*general, cusparseGetMatFillMode(kind));
        cusparseSetMatDiagType(*general, cusparseGetMatDiagType(kind));
    }
    return status;
}

/* Whether a new analysis is due, for which it then makes room. */
NVCC_SAFE_INLINE int nvcc_safe_renew_analysis(struct nvcc_safe_sparse *call,
                                              cusparseSolveAnalysisInfo_t info, cudaDataType type,
                                              cusparseOperation_t operation, int rows,
                                              cusparseMatDescr_t kind, const int *starts,
                                              const int *indices)
{
    const struct nvcc_safe_triangle wanted = {starts,
                                              indices,
                                              type,
                                              operation,
                                              rows,
                                              cusparseGetMatIndexBase(kind),
                                              cusparseGetMatFillMode(kind),
                                              cusparseGetMatDiagType(kind)};
    if (info && memcmp(&info->analysed, &wanted, sizeof wanted) == 0)
        return 0;
    NVCC_SAFE_STEP(*call, nvcc_safe_forget_analysis(info, info ? info->count : 0));
    NVCC_SAFE_STEP(*call, nvcc_safe_general_kind(&info->kind, kind));
    NVCC_SAFE_STEP(*call, cusparseCreateCsrsv2Info(&info->solver));
    if (call->status == CUSPARSE_STATUS_SUCCESS)
        info->analysed = wanted;
    return call->status == CUSPARSE_STATUS_SUCCESS;
}

#define NVCC_SAFE_FIRST_SOLVERS(L, T, type)                                                        \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csrsv_analysis(                                 \
        cusparseHandle_t handle, cusparseOperation_t operation, int m, int count,                  \
        NVCC_SAFE_ENTRIES(T), cusparseSolveAnalysisInfo_t info)                                    \
    {                                                                                              \
        return nvcc_safe_forget_analysis(info, count);                                             \
    }                                                                                              \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csrsm_analysis(                                 \
        cusparseHandle_t handle, cusparseOperation_t operation, int m, int count,                  \
        NVCC_SAFE_ENTRIES(T), cusparseSolveAnalysisInfo_t info)                                    \
    {                                                                                              \
        return nvcc_safe_forget_analysis(info, count);                                             \
    }                                                                                              \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csrsm_solve(                                    \
        cusparseHandle_t handle, cusparseOperation_t operation, int m, int n, const T *alpha,      \
        NVCC_SAFE_ENTRIES(T), cusparseSolveAnalysisInfo_t info, const T *b, int ldb, T *x,         \
        int ldx)                                                                                   \
    {                                                                                              \
        struct nvcc_safe_sparse call = {CUSPARSE_STATUS_SUCCESS};                                  \
        operation = nvcc_safe_sparse_operation(operation, type);                                   \
        if (nvcc_safe_renew_analysis(&call, info, type, operation, m, kind, starts, indices)) {    \
            NVCC_SAFE_STEP(call, cusparse##L##csrsv2_bufferSizeExt(                                \
                                     handle, operation, m, info->count, info->kind, values,        \
                                     starts, indices, info->solver, &call.size));                  \
            NVCC_SAFE_STEP(call, nvcc_safe_job_status(cudaMalloc(&info->buffer, call.size + 1)));  \
            NVCC_SAFE_STEP(call, cusparse##L##csrsv2_analysis(handle, operation, m, info->count,   \
                                                              info->kind, values, starts, indices, \
                                                              info->solver, NVCC_SAFE_LEVELS,      \
                                                              info->buffer));                      \
            if (call.status != CUSPARSE_STATUS_SUCCESS)                                            \
                nvcc_safe_forget_analysis(info, info->count);                                      \
        }                                                                                          \
        for (; n > 0; n--, b += ldb, x += ldx)                                                     \
            NVCC_SAFE_STEP(call, cusparse##L##csrsv2_solve(handle, operation, m, info->count,      \
                                                           alpha, info->kind, values, starts,      \
                                                           indices, info->solver, b, x,            \
                                                           NVCC_SAFE_LEVELS, info->buffer));       \
        return call.status;                                                                        \
    }                                                                                              \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csrsv_solve(                                    \
        cusparseHandle_t handle, cusparseOperation_t operation, int m, const T *alpha,             \
        NVCC_SAFE_ENTRIES(T), cusparseSolveAnalysisInfo_t info, const T *f, T *x)                  \
    {                                                                                              \
        return cusparse##L##csrsm_solve(handle, operation, m, 1, alpha, kind, values, starts,      \
                                        indices, info, f, m, x, m);                                \
    }

NVCC_SAFE_FOUR_TYPES(NVCC_SAFE_FIRST_SOLVERS)

/* csric02 factorises a lower triangle, so an upper one is transposed there and back. */
#define NVCC_SAFE_FACTORISATION(L, T, type, name, turned)                                          \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##csr##name##0(                                   \
        cusparseHandle_t handle, cusparseOperation_t operation, int m, cusparseMatDescr_t kind,    \
        T *values, const int *starts, const int *indices, cusparseSolveAnalysisInfo_t info)        \
    {                                                                                              \
        struct nvcc_safe_job job = nvcc_safe_job_begin(handle);                                    \
        struct nvcc_safe_csr a =                                                                   \
            nvcc_safe_csr_of(m, m, NULL, info->count, values, starts, indices);                    \
        csr##name##02Info_t state = NULL;                                                          \
        int size = 0;                                                                              \
        void *space;                                                                               \
        nvcc_safe_job_demand(&job, operation == CUSPARSE_OPERATION_NON_TRANSPOSE,                  \
                             "factorises a transpose: transpose the matrix first");                \
        NVCC_SAFE_STEP(job, cusparseCreateMatDescr(&a.kind));                                      \
        NVCC_SAFE_STEP(job, cusparseSetMatIndexBase(a.kind, cusparseGetMatIndexBase(kind)));       \
        NVCC_SAFE_STEP(job, cusparseCreateCsr##name##02Info(&state));                              \
        if (turned)                                                                                \
            a = nvcc_safe_job_transpose(&job, type, a, NULL);                                      \
        NVCC_SAFE_STEP(job, cusparse##L##csr##name##02_bufferSize(NVCC_SAFE_FACTORS(T), &size));   \
        space = nvcc_safe_job_block(&job, (size_t)size);                                           \
        NVCC_SAFE_STEP(job, cusparse##L##csr##name##02_analysis(NVCC_SAFE_FACTORS(T),              \
                                                                NVCC_SAFE_LEVELS, space));         \
        NVCC_SAFE_STEP(job,                                                                        \
                       cusparse##L##csr##name##02(NVCC_SAFE_FACTORS(T), NVCC_SAFE_LEVELS, space)); \
        if (turned)                                                                                \
            nvcc_safe_job_transpose(&job, type, a, values);                                        \
        NVCC_SAFE_STEP(job, nvcc_safe_job_status(cudaStreamSynchronize(job.stream)));              \
        if (state)                                                                                 \
            cusparseDestroyCsr##name##02Info(state);                                               \
        if (a.kind)                                                                                \
            cusparseDestroyMatDescr(a.kind);                                                       \
        return nvcc_safe_job_end(&job);                                                            \
    }
#define NVCC_SAFE_FACTORS(T) handle, m, a.count, a.kind, (T *)a.values, a.starts, a.indices, state

#define NVCC_SAFE_TRIDIAGONAL(L, name, parameters, arguments)                                      \
    NVCC_SAFE_INLINE cusparseStatus_t cusparse##L##gtsv##name(cusparseHandle_t handle, int m,      \
                                                              NVCC_SAFE_LIST parameters)           \
    {                                                                                              \
        struct nvcc_safe_sparse call = nvcc_safe_sparse_begin(handle);                             \
        NVCC_SAFE_STEP(call, cusparse##L##gtsv2##name##_bufferSizeExt(                             \
                                 handle, m, NVCC_SAFE_LIST arguments, &call.size));                \
        NVCC_SAFE_STEP(call, nvcc_safe_sparse_allocate(&call));                                    \
        NVCC_SAFE_STEP(                                                                            \
            call, cusparse##L##gtsv2##name(handle, m, NVCC_SAFE_LIST arguments, call.workspace));  \
        return nvcc_safe_sparse_end(&call);                                                        \
    }
#define NVCC_SAFE_LIST(...) __VA_ARGS__
#define NVCC_SAFE_BANDS(T) const T *lower, const T *middle, const T *upper, T *b

/* clang-format off */
#define NVCC_SAFE_OTHER_SOLVERS(L, T, type)                                                        \
    NVCC_SAFE_FACTORISATION(L, T, type, ilu, 0)                                                    \
    NVCC_SAFE_FACTORISATION(L, T, type, ic,                                                        \
                            cusparseGetMatFillMode(kind) == CUSPARSE_FILL_MODE_UPPER)              \
    NVCC_SAFE_TRIDIAGONAL(L, , (int n, NVCC_SAFE_BANDS(T), int ldb),                            \
                          (n, lower, middle, upper, b, ldb))                                       \
    NVCC_SAFE_TRIDIAGONAL(L, _nopivot, (int n, NVCC_SAFE_BANDS(T), int ldb),                    \
                          (n, lower, middle, upper, b, ldb))                                       \
    NVCC_SAFE_TRIDIAGONAL(L, StridedBatch, (NVCC_SAFE_BANDS(T), int batches, int stride),       \
                          (lower, middle, upper, b, batches, stride))
/* clang-format on */

NVCC_SAFE_FOUR_TYPES(NVCC_SAFE_OTHER_SOLVERS)

#endif

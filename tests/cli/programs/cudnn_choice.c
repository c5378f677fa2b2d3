/*
 * Chooses convolution algorithms as cuDNN 7 did. The headers are real, and the functions below
 * stand in for the library, which needs a GPU. Exits with the line of a check that fails.
 */
#include <cudnn.h>

static cudnnMathType_t math = CUDNN_DEFAULT_MATH;

cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t *type)
{
    *type = math;
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t convolution,
                                          cudnnMathType_t type)
{
    math = type;
    return CUDNN_STATUS_SUCCESS;
}

/* The algorithms 3, 2, 1 and 0 from the fastest on, of which 3 does not suit this convolution. */
cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x, cudnnFilterDescriptor_t w,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t y, int room, int *count,
    cudnnConvolutionFwdAlgoPerf_t *ranking)
{
    for (*count = 0; *count < 4 && *count < room; ++*count) {
        ranking[*count].algo = (cudnnConvolutionFwdAlgo_t)(3 - *count);
        ranking[*count].status = *count ? CUDNN_STATUS_SUCCESS : CUDNN_STATUS_NOT_SUPPORTED;
    }
    return CUDNN_STATUS_SUCCESS;
}

cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x, cudnnFilterDescriptor_t w,
    cudnnConvolutionDescriptor_t convolution, cudnnTensorDescriptor_t y,
    cudnnConvolutionFwdAlgo_t algorithm, size_t *size)
{
    *size = 1000 * (size_t)algorithm;
    return CUDNN_STATUS_SUCCESS;
}

static int choice(cudnnConvolutionFwdPreference_t preference, size_t limit)
{
    cudnnConvolutionFwdAlgo_t algorithm;
    return cudnnGetConvolutionForwardAlgorithm(0, 0, 0, 0, 0, preference, limit, &algorithm)
               ? -1
               : (int)algorithm;
}

int main(void)
{
    if (choice(CUDNN_CONVOLUTION_FWD_PREFER_FASTEST, 0) != 2 || math != CUDNN_FMA_MATH)
        return __LINE__;
    if (choice(CUDNN_CONVOLUTION_FWD_SPECIFY_WORKSPACE_LIMIT, 1999) != 1)
        return __LINE__;
    math = CUDNN_TENSOR_OP_MATH;
    if (choice(CUDNN_CONVOLUTION_FWD_NO_WORKSPACE, 5000) != 0 || math != CUDNN_TENSOR_OP_MATH)
        return __LINE__;
    return 0;
}

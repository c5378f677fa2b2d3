/* Before CUDA 12.2, host code converted a __half to float to compare or combine it with a number.
 */
#ifndef NVCC_SAFE_HALF_WITH_NUMBERS_H
#define NVCC_SAFE_HALF_WITH_NUMBERS_H
#ifdef __GNUC__
#pragma GCC system_header
#endif

#if defined(__cplusplus) && (__cplusplus >= 201103L || defined(_MSC_VER))
#include <cuda_fp16.h>
#include <type_traits>

#define NVCC_SAFE_NUMBER(T) typename std::enable_if<std::is_arithmetic<T>::value, int>::type = 0
#define NVCC_SAFE_WITH_NUMBERS(sign)                                                               \
    template <class T, NVCC_SAFE_NUMBER(T)>                                                        \
    inline auto operator sign(const __half &a, T b)->decltype(0.0f sign b)                         \
    {                                                                                              \
        return __half2float(a) sign b;                                                             \
    }                                                                                              \
    template <class T, NVCC_SAFE_NUMBER(T)>                                                        \
    inline auto operator sign(T a, const __half &b)->decltype(a sign 0.0f)                         \
    {                                                                                              \
        return a sign __half2float(b);                                                             \
    }

NVCC_SAFE_WITH_NUMBERS(+)
NVCC_SAFE_WITH_NUMBERS(-)
NVCC_SAFE_WITH_NUMBERS(*)
NVCC_SAFE_WITH_NUMBERS(/)
NVCC_SAFE_WITH_NUMBERS(==)
NVCC_SAFE_WITH_NUMBERS(!=)
NVCC_SAFE_WITH_NUMBERS(<)
NVCC_SAFE_WITH_NUMBERS(>)
NVCC_SAFE_WITH_NUMBERS(<=)
NVCC_SAFE_WITH_NUMBERS(>=)
#endif

#endif

/* thrust::make_pair took its arguments by value. This overload serves only calls that name both
 * types. */
#ifndef NVCC_SAFE_PAIR_BY_VALUE_H
#define NVCC_SAFE_PAIR_BY_VALUE_H
#ifdef __GNUC__
#pragma GCC system_header
#endif

#ifdef __cplusplus
#include <thrust/pair.h>

THRUST_NAMESPACE_BEGIN

template <class T> struct nvcc_safe_named {
    typedef T type;
};

template <class A, class B>
_CCCL_HOST_DEVICE pair<A, B> make_pair(const typename nvcc_safe_named<A>::type &first,
                                       const typename nvcc_safe_named<B>::type &second)
{
    return pair<A, B>(first, second);
}

THRUST_NAMESPACE_END
#endif

#endif

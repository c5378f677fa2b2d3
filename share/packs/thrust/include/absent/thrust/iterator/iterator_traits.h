/* All that old CUB takes from Thrust: the category of its own iterators. */
#ifndef NVCC_SAFE_ABSENT_ITERATOR_TRAITS_H
#define NVCC_SAFE_ABSENT_ITERATOR_TRAITS_H

#include <iterator>

namespace thrust
{
struct any_system_tag {
};
struct device_system_tag {
};
struct random_access_traversal_tag {
};

namespace detail
{
template <class System, class Traversal, class Value, class Reference>
struct iterator_facade_category {
    typedef std::random_access_iterator_tag type;
};
} // namespace detail
} // namespace thrust

#endif

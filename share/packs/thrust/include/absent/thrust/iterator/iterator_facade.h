#include "iterator_traits.h"

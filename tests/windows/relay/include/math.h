#pragma once
#include <corecrt.h>

_CRT_BEGIN_C_HEADER
double _j0(double), _j1(double), _jn(int, double), _y0(double), _y1(double), _yn(int, double);
_CRT_END_C_HEADER

#ifdef __cplusplus
#include <type_traits>
template <class Number> bool isfinite(Number) throw();
template <class Number> bool isinf(Number) throw();
template <class Number> bool isnan(Number) throw();
#endif

/*
 * These headers take the place of Microsoft's, which the tests cannot have. They declare only what
 * the toolkit's headers and our packs use, and nothing that Windows lacks.
 */
#pragma once
#include <stddef.h>

#define _CRTIMP
#define _ACRTIMP
#define _CRT_JIT_INTRINSIC
#define __CRTDECL __cdecl

#ifdef __cplusplus
#define _CRT_BEGIN_C_HEADER extern "C" {
#define _CRT_END_C_HEADER }
#else
#define _CRT_BEGIN_C_HEADER
#define _CRT_END_C_HEADER
#endif

typedef __int64 time_t;
typedef long clock_t;

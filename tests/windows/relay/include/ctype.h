#pragma once
#include <corecrt.h>

_CRT_BEGIN_C_HEADER
int isspace(int), isdigit(int), tolower(int);
_CRT_END_C_HEADER

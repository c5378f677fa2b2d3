#pragma once
#include <corecrt.h>

_CRT_BEGIN_C_HEADER
#define CLOCKS_PER_SEC ((clock_t)1000)
#define TIME_UTC 1
struct timespec {
    time_t tv_sec;
    long tv_nsec;
};
int timespec_get(struct timespec *, int);
time_t time(time_t *);
_CRT_END_C_HEADER

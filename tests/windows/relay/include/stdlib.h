#pragma once
#include <corecrt.h>

_CRT_BEGIN_C_HEADER
#define EXIT_SUCCESS 0
#define EXIT_FAILURE 1
#define RAND_MAX 0x7fff
__declspec(noreturn) void exit(int);
__declspec(noreturn) void abort(void);
int atexit(void (*)(void)), atoi(const char *), rand(void);
double atof(const char *), strtod(const char *, char **);
long strtol(const char *, char **, int);
void free(void *), *malloc(size_t), *calloc(size_t, size_t), *realloc(void *, size_t);
char *getenv(const char *);
unsigned short _byteswap_ushort(unsigned short);
unsigned long _byteswap_ulong(unsigned long);
unsigned __int64 _byteswap_uint64(unsigned __int64);
_CRT_END_C_HEADER

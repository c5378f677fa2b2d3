#pragma once
#include <corecrt.h>

_CRT_BEGIN_C_HEADER
size_t strlen(const char *), strspn(const char *, const char *),
    strcspn(const char *, const char *);
int memcmp(const void *, const void *, size_t), strcmp(const char *, const char *);
int strncmp(const char *, const char *, size_t), _stricmp(const char *, const char *);
int _strnicmp(const char *, const char *, size_t);
char *strchr(const char *, int), *strrchr(const char *, int), *strstr(const char *, const char *);
char *strcat(char *, const char *), *strcpy(char *, const char *),
    *strncpy(char *, const char *, size_t);
void *memmove(void *, const void *, size_t);
_CRT_END_C_HEADER

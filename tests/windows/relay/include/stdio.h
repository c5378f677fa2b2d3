#pragma once
#include <corecrt.h>

_CRT_BEGIN_C_HEADER
typedef struct _iobuf FILE;
FILE *__acrt_iob_func(unsigned);
#define stdout (__acrt_iob_func(1))
#define stderr (__acrt_iob_func(2))
#define EOF (-1)
#define SEEK_SET 0
#define SEEK_END 2
int printf(const char *, ...);
int fprintf(FILE *, const char *, ...);
int sprintf(char *, const char *, ...);
int snprintf(char *, size_t, const char *, ...);
int fscanf(FILE *, const char *, ...);
int sscanf(const char *, const char *, ...);
FILE *fopen(const char *, const char *);
int fclose(FILE *), fflush(FILE *), feof(FILE *), ferror(FILE *), fgetc(FILE *), getc(FILE *);
int fputs(const char *, FILE *), fputc(int, FILE *), ungetc(int, FILE *), puts(const char *);
int fseek(FILE *, long, int), getchar(void);
long ftell(FILE *);
char *fgets(char *, int, FILE *);
size_t fread(void *, size_t, size_t, FILE *), fwrite(const void *, size_t, size_t, FILE *);
_CRT_END_C_HEADER

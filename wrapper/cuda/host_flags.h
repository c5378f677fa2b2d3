/*
 * The value of -Xcompiler. nvcc splits it at commas, takes off one layer of backslashes, and hands
 * the pieces to a shell, which splits them again at spaces. nvcc.exe takes nothing off, and writes
 * them to a response file for MSVC.
 */
#ifndef NVCC_SAFE_HOST_FLAGS_H
#define NVCC_SAFE_HOST_FLAGS_H

#include "wrapper/cuda/unit.h"

struct host_flag {
    const char *before;  /* the commas and spaces in front of it */
    const char *written; /* with its quoting */
    const char *plain;   /* as the host compiler is meant to get it */
    bool torn;           /* such as -Wl,-z,now: nvcc would split it at its commas */
};

struct host_flags LIST(struct host_flag);

struct host_flags host_flags_parse(const char *value);
/* Flags whose `written` is NULL are left out. NULL if that leaves none. */
const char *host_flags_print(const struct host_flags *flags);
/* How to write a word so that it reaches the host compiler whole. */
const char *host_flag_quote(const char *plain, enum host_family host);
/* MSVC gives all that follows this one to the linker. */
bool host_flag_is_link(const char *plain);

#endif

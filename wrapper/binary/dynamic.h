/* What an ELF program or shared library asks of the dynamic loader. */
#ifndef NVCC_SAFE_DYNAMIC_H
#define NVCC_SAFE_DYNAMIC_H

#include "wrapper/base/words.h"

#include <stdio.h>

struct dynamic_needs {
    uint64_t machine; /* ELF's number for the processor; 0 if it is no such file */
    bool is_program;
    struct words libraries;
    const char *old_run_path; /* DT_RPATH, which the libraries' own needs inherit; or NULL */
    const char *run_path;     /* DT_RUNPATH, or NULL */
};

struct dynamic_needs dynamic_needs_read(FILE *stream, uint64_t size);

#endif

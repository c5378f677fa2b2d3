/*
 * Reads what compute-sanitizer wrote. Reports of the same thing become one fault, and errors that
 * only echo an earlier one are left out, so memory grows with the faults and not with the log.
 */
#ifndef NVCC_SAFE_SANITIZER_LOG_H
#define NVCC_SAFE_SANITIZER_LOG_H

#include "wrapper/diagnosis/faults.h"

#include <stdio.h>

struct sanitizer_log {
    struct faults faults;
    bool program_died;
    bool saw_no_cuda;
    int64_t not_printed; /* errors beyond the sanitizer's limit */
    const char *warning; /* why what it saw may not be all, though its reports stand; or NULL */
    const char *trouble; /* why it could not check all of the program, or NULL */
};

struct sanitizer_log sanitizer_log_read(FILE *stream);

#endif

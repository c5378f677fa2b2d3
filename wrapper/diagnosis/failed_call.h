/* Questions about a logged call that the summaries and the SARIF file must answer alike. */
#ifndef NVCC_SAFE_FAILED_CALL_H
#define NVCC_SAFE_FAILED_CALL_H

#include "cache/record.h"

/* A program under --run that fails does not count: builds ask for the GPU that way, and go on. */
bool call_has_failed(const struct record *record);
bool call_failed_by_werror(const struct record *record);
/* Such warnings are logged for a failed call too, but they do not explain its errors. */
bool warning_is_about_kernels(const struct change *warning);

#endif

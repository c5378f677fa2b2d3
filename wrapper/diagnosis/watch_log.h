/* Reads what preload/watch.h wrote. */
#ifndef NVCC_SAFE_WATCH_LOG_H
#define NVCC_SAFE_WATCH_LOG_H

#include "wrapper/diagnosis/faults.h"

struct watch_log {
    struct words files;   /* each once */
    struct faults faults; /* NVRTC's failures, except those that succeeded on a second try */
};

struct watch_log watch_log_parse(const char *content);

#endif

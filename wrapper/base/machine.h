/* The machine's memory and disk space. One implementation per platform. */
#ifndef NVCC_SAFE_MACHINE_H
#define NVCC_SAFE_MACHINE_H

#include <stdbool.h>
#include <stdint.h>

/* Its memory, or this container's limit if that is lower. 0 if it is unknown. */
int64_t machine_memory_kb(void);

/* Under the tightest limit: the machine's, or that of a control group. Swap does not count. */
struct free_memory {
    int64_t free_kb;  /* with the caches that can be dropped */
    int64_t total_kb; /* 0 if nothing is known */
};

struct free_memory machine_free_memory(void);
/* The same for all processes that share our limits. */
uint64_t machine_memory_group(void);
/* What our children and theirs hold now. 0 if it is unknown. */
int64_t machine_descendants_kb(void);

struct volume {
    uint64_t free_bytes; /* that this user may take */
    bool runs_programs;  /* false where it is mounted noexec */
};

/* The file system that holds an existing folder. After a failure, file_error() says why. */
bool machine_volume(const char *folder, struct volume *volume);

#endif

/* The checks of `doctor`. Each adds what it finds, and none stops the others. */
#ifndef NVCC_SAFE_CHECKUP_H
#define NVCC_SAFE_CHECKUP_H

#include "wrapper/config/context.h"
#include "wrapper/survey/foreign_headers.h"
#include "wrapper/survey/gpu_driver.h"
#include "wrapper/toolchain/real_nvcc.h"

enum health {
    HEALTH_OK,
    HEALTH_NOTE,
    HEALTH_WARNING, /* builds work, but not as well as they could */
    HEALTH_PROBLEM, /* something will not build or will not run */
    HEALTH_COUNT,
};

struct observation {
    enum health health;
    const char *topic;
    const char *finding;
    const char *fix;     /* may be NULL */
    const char *command; /* a shell command that does it, or NULL */
};

struct checkup {
    struct context context;
    struct compiler compiler; /* its path is NULL if there is none */
    struct toolkit toolkit;
    struct gpu_survey survey;
    struct LIST(struct observation) observations;
};

static inline void checkup_add(struct checkup *checkup, enum health health, const char *topic,
                               const char *finding, const char *fix)
{
    LIST_PUSH(&checkup->observations, (struct observation){health, topic, finding, fix, NULL});
}

/* In this order, since each fills in members for those after it. */
void check_settings(struct checkup *checkup);
void check_folders(struct checkup *checkup);
void check_toolkits(struct checkup *checkup);
void check_gpus(struct checkup *checkup);
/* Only on Windows, and with a toolkit that is known. */
void check_msvc(struct checkup *checkup);
/* The host compiler and the headers, by compiling a kernel; with a GPU it is run too. */
void check_by_trial(struct checkup *checkup);
void check_build_folder(struct checkup *checkup, const char *folder);

#endif

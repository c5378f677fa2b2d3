/* Infers from the logged crashes what causes them. */
#ifndef NVCC_SAFE_FLAKINESS_H
#define NVCC_SAFE_FLAKINESS_H

#include "wrapper/diagnosis/summary.h"

enum culprit {
    CULPRIT_MACHINE,
    CULPRIT_MEMORY,
    CULPRIT_COMPILER,
    CULPRIT_ORDER,
    CULPRIT_SHARED_OUTPUT,
    CULPRIT_DISK,
    CULPRIT_TOOLKIT,
    CULPRIT_ENVIRONMENT,
    CULPRIT_UNCLEAR,
};

struct flakiness {
    enum culprit culprit;
    const char *headline;
    const char *evidence;
    const char *next_step;
    int64_t crashes;
    int64_t jobs; /* a -j that would fit in memory, or 0 */
    struct words
        units; /* those that both failed and passed, for a verdict that is about no crash */
};

struct flakinesses LIST(struct flakiness);

/* Each crash counts for one verdict. Empty if nothing crashed. */
struct flakinesses flakiness_judge(const struct summary *summary, struct cache *cache);
const char *culprit_name(enum culprit culprit);

#endif

/* The step of planning that decides which GPUs the code is built for, and its parts. */
#ifndef NVCC_SAFE_PLAN_TARGETS_H
#define NVCC_SAFE_PLAN_TARGETS_H

#include "wrapper/plan/age.h"

void plan_targets(struct plan *plan, const struct plan_input *input);

/* The work in progress, which the parts hand on. */
struct targeting {
    struct plan *plan;
    const struct plan_input *input;
    struct age_verdict age;
    struct named_targets named;
    struct targets targets; /* what is to be built */
    struct gpus wanted;     /* empty for a probe */
    bool lto;               /* -dlto is given */
    bool rewritten;         /* a named target has gone, so all must be written anew */
    bool replaced;          /* none of the named targets is left */
    bool doomed;            /* a target is left that nvcc will refuse */
};

/* How an architecture number stands with the toolkit at hand. */
enum standing {
    STANDING_LIVE,
    STANDING_DEAD,
    STANDING_FUTURE,
    STANDING_UNKNOWN, /* a typo */
};

enum standing arch_standing(const struct plan_input *input, int number);
/* "sm_35 needs CUDA 11.8 or older" */
const char *targeting_needs(const struct targeting *work, int number);

/* blank_targets.c: comes before the targets are read. */
void targets_fill_blanks(struct plan *plan, const struct plan_input *input);
/* demands.c: raises or narrows the targets for which the code has turned out not to compile. */
void targeting_meet_demands(struct targeting *work);
/* demands.c: the variant in which a GPU has what the code needs. */
enum arch_scope targeting_scope_for(const struct targeting *work, int gpu);

/* refused_targets.c: adds what -arch=sm_XX stands for. */
void targeting_add_with_ptx(struct targeting *work, struct arch arch);
/* refused_targets.c: takes out or replaces the targets that the toolkit refuses. */
void targeting_mend(struct targeting *work);
/* refused_targets.c: leaves one target, for the modes that allow no more. */
void targeting_choose_one(struct targeting *work);
/* cover.c: whether every wanted GPU will get machine code, and none would load that one's. */
bool targeting_can_spare(const struct targeting *work, struct arch arch);
/* cover.c: whether code for the GPU from that architecture would lack some of the unit. Notes it if
 * so. */
bool targeting_loses_code(const struct targeting *work, int from, int gpu);
/* cover.c: adds what the wanted GPUs need, and warns of those that cannot be covered. */
void targeting_cover(struct targeting *work);

/* prune.c: with `prune`, leaves only what the wanted GPUs would load. */
void targeting_prune(struct targeting *work);
/* authors_arch.c: comes after all else that forces a header in. */
void targeting_show_authors_arch(const struct targeting *work);
/* behaviour.c: plans the repairs and checks for code that builds but would run wrong. */
void targeting_keep_meaning(const struct targeting *work);

#endif

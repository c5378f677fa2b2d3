/*
 * An #if with a branch for each GPU of its time, and none for today's.
 *
 * Takes:  #if __CUDA_ARCH__ == 350 ... #elif __CUDA_ARCH__ == 200 ... #endif
 * Leaves: #if __CUDA_ARCH__ == 350 ... #else ... #endif
 */
#include "wrapper/edit/repairs/repairs.h"

static bool falls_through(const struct ladder *ladder, const struct edit_subject *subject)
{
    if (ladder->highest >= ARCH_VOLTA * 10 || ladder_taken(ladder, subject->arch) != TAKES_NONE)
        return false;
    bool has_code = false;
    LIST_EACH (const struct branch, branch, &ladder->branches)
        has_code |= branch->has_code && !branch->provides;
    /* If one of its own targets took none, that is how it was meant. */
    size_t old_targets = 0;
    LIST_EACH (const int, arch, &subject->facts->named) {
        if (*arch < ARCH_VOLTA && ladder_taken(ladder, *arch) < 0)
            return false;
        old_targets += *arch < ARCH_VOLTA;
    }
    /* A lone upper bound is there to leave newer GPUs out. */
    if (ladder->branches.count == 1)
        return has_code && ladder->tests_equality && old_targets;
    return has_code && (old_targets || ladder->tests_equality || !subject->facts->modern);
}

void warn_of_arch_ladders(struct edit_subject *subject, struct results *results)
{
    const struct ladders *ladders = subject_ladders(subject);
    LIST_EACH (const struct ladder, ladder, ladders)
        if (falls_through(ladder, subject) && !authors_arch_cures(subject, ladder, results))
            results_warn(results, RULE_ARCH_LADDER, ladder->branches.at[0].directive.place,
                         "today's GPUs take no branch of this test of __CUDA_ARCH__, so its code "
                         "is left out. Use >= in the test for the newest GPU, or add an #else");
}

/*
 * Asks that the project's code see the __CUDA_ARCH__ of its own target, where the toolkit has
 * dropped that target and today's value loses code.
 *
 * Takes:  -arch=sm_35 with  #if __CUDA_ARCH__ == 350 ... #elif __CUDA_ARCH__ == 200 ... #endif
 * Leaves: the same beside   #if __CUDA_ARCH__ >= 500 ... #endif, whose code the old value would
 * lose
 */
#include "wrapper/edit/repairs/repairs.h"

static bool has_code_for(const struct ladder *ladder, int arch)
{
    const int taken = ladder_taken(ladder, arch);
    return taken >= 0 && ladder->branches.at[taken].has_code;
}

static void ask(struct results *results, struct place place, const char *header)
{
    LIST_PUSH(&results->findings,
              (struct finding){FINDING_UNREADY, RULE_AUTHORS_ARCH, place, header});
}

static void ask_for_toolkit_headers(const struct edit_subject *subject, struct results *results)
{
    const struct words headers = source_toolkit_includes(&subject->source);
    WORDS_EACH (header, &headers)
        ask(results, subject_unit(subject), *header);
}

bool authors_arch_cures(struct edit_subject *subject, const struct ladder *lost,
                        struct results *results)
{
    const struct unit_facts *facts = subject->facts;
    if (!facts->offers_authors_arch || !edit_is_wanted(subject, RULE_AUTHORS_ARCH))
        return false;
    const int authors = facts->named.at[facts->named.count - 1];
    const struct ladders *ladders = subject_ladders(subject);
    LIST_EACH (const struct ladder, ladder, ladders)
        if (has_code_for(ladder, subject->arch) && !has_code_for(ladder, authors))
            return false;
    if (!has_code_for(lost, authors))
        return false;
    ask(results, lost->branches.at[0].directive.place, "");
    ask_for_toolkit_headers(subject, results);
    return true;
}

/* An #error asks for the repair before any stage has seen which headers the unit uses. */
void complete_authors_arch(struct edit_subject *subject, struct results *results)
{
    if (subject->facts->shows_authors_arch)
        ask_for_toolkit_headers(subject, results);
}

/* Lets a project's tests of __CUDA_ARCH__ see the target that its authors built for. */
#include "wrapper/cuda/quoting.h"
#include "wrapper/edit/edit.h"
#include "wrapper/plan/targets.h"

static void force_header(struct command *command, const char *path)
{
    const struct words words = WORDS("-include", quote_list_item(path));
    command_append(command, &words);
}

void targeting_show_authors_arch(const struct targeting *work)
{
    struct plan *plan = work->plan;
    const struct plan_input *input = work->input;
    const struct rule *rule = rules_enabled(input->rules, RULE_AUTHORS_ARCH);
    const struct firing *first = firings_find(&input->evidence.firings, RULE_AUTHORS_ARCH);
    const int authors = work->age.newest_target;
    if (!rule || !plan->unit.has_cuda_source || plan->unit.probe || work->doomed || !authors ||
        arch_standing(input, authors) != STANDING_DEAD || input->settings->legacy == LEGACY_OFF ||
        (first && first->withdrawn))
        return;
    plan->facts.offers_authors_arch = !first;
    plan->facts.shows_authors_arch = first;
    if (!first)
        return;
    LIST_EACH (const struct firing, firing, &input->evidence.firings)
        if (firing->rule == rule && !firing->withdrawn && *captures_fill(&firing->captures, "$1"))
            force_header(&plan->command, captures_fill(&firing->captures, "$1"));
    force_header(&plan->command, rule_header(rule, "authors_arch.h"));
    const struct words value = WORDS(str_format("-DNVCC_SAFE_AUTHORS_ARCH=%d0", authors));
    command_append(&plan->command, &value);
    changes_add_at(&plan->changes, rule, first->place,
                   str_format("set __CUDA_ARCH__ to %d0 for the project's own code", authors));
}

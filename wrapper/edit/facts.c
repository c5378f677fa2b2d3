#include "wrapper/edit/facts.h"

/* The numbers, and then each path after a tab. */
const char *facts_print(const struct unit_facts *facts)
{
    struct text text = {0};
    text_format(&text, "%d %d %d %d %d %d %d %d %d %d %u %u", facts->forced, facts->old,
                facts->modern, facts->before_volta, facts->relocatable, facts->has_wanted_gpu,
                facts->tells_ptx_version, facts->offers_authors_arch, facts->shows_authors_arch,
                facts->lowest_live, facts->retargeting, facts->guard);
    LIST_EACH (const int, arch, &facts->named)
        text_format(&text, " %d", *arch);
    LIST_EACH (const struct derivation, derivation, &facts->derivations)
        text_format(&text, " %d>%d", derivation->from, derivation->gpu);
    const char *const paths[] = {facts->nvrtc_wrapper, facts->guard_folder};
    for (size_t i = 0; i < COUNT_OF(paths); i++)
        text_format(&text, "\t=%s", paths[i] ? str_escape(paths[i]) : "");
    return text_string(&text);
}

static const char *path_at(const struct words *fields, size_t index)
{
    return index < fields->count && fields->at[index][1] ? str_unescape(fields->at[index] + 1)
                                                         : NULL;
}

struct unit_facts facts_parse(const char *printed)
{
    const struct words fields = words_split(printed, "\t");
    struct unit_facts facts = {.nvrtc_wrapper = path_at(&fields, 1),
                               .guard_folder = path_at(&fields, 2)};
    bool *const switches[] = {&facts.forced,
                              &facts.old,
                              &facts.modern,
                              &facts.before_volta,
                              &facts.relocatable,
                              &facts.has_wanted_gpu,
                              &facts.tells_ptx_version,
                              &facts.offers_authors_arch,
                              &facts.shows_authors_arch};
    const struct words words = words_split(fields.count > 1 ? fields.at[0] : "", " ");
    for (size_t i = 0; i < words.count; i++) {
        int64_t number = 0;
        (void)str_to_number(words.at[i], &number);
        const struct words pair = words_split(words.at[i], ">");
        struct derivation derivation;
        if (pair.count == 2 && gpu_parse(pair.at[0], &derivation.from) &&
            gpu_parse(pair.at[1], &derivation.gpu))
            LIST_PUSH(&facts.derivations, derivation);
        else if (i < COUNT_OF(switches))
            *switches[i] = number;
        else if (i == COUNT_OF(switches))
            facts.lowest_live = (int)number;
        else if (i == COUNT_OF(switches) + 1)
            facts.retargeting = (enum retargeting)number;
        else if (i == COUNT_OF(switches) + 2)
            facts.guard = (enum guard_use)number;
        else
            gpus_add(&facts.named, (int)number);
    }
    return facts;
}

const char *retargeting_obstacle(enum retargeting retargeting)
{
    return retargeting == RETARGETING_BYPASSED ? "link-time optimisation does not go through PTX"
                                               : "this toolkit's ptxas does not allow it";
}

const char *lock_step_lost(const char *unit, const char *why)
{
    return str_format("%s cannot keep lock-step scheduling (%s). If it needs "
                      "that, it may give wrong results or hang; add __syncwarp()",
                      unit, why);
}

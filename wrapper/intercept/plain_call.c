#include "wrapper/intercept/plain_call.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/edit/edit.h"
#include "wrapper/plan/age.h"
#include "wrapper/shim/host_steps.h"
#include "wrapper/survey/project_age.h"

#include <string.h>

/* A first word, and then the headers that a plain call must not be able to find. */
#define TERMS_VARIABLE "NVCC_SAFE_RUN_PLAIN"

static bool acts_before_host_attempt(const struct rule *rule)
{
    const enum_set drivers = rule->conditions.drivers || !rule->shared ? rule->conditions.drivers
                                                                       : rule->shared->drivers;
    const bool acts_at_once =
        !rule_needs_evidence(rule) && !rule_is_verdict(rule) && !rule_does(rule, ACTION_BUILTIN);
    /* call_is_plain() sees to the rules for old units. */
    return (drivers & ~SET_OF(DRIVER_NVCC)) && !rule->skipped &&
           rule->conditions.ages != SET_OF(AGE_OLD) &&
           (acts_at_once || rule->sources.count || rule->marks.count);
}

static const char *header_of_pack(const struct rule *rule)
{
    for (size_t i = 0; rule->shared && i < rule->shared->present.count; i++)
        if (*rule->shared->present.at[i] == '<' && !strchr(rule->shared->present.at[i], ' '))
            return rule->shared->present.at[i];
    return NULL;
}

const char *plain_call_terms(const struct rules *rules)
{
    struct words terms = WORDS("unless");
    (void)rules_select(rules, RULES_ON_COMMAND);
    /* This list has the rules of the first too, since they are parsed by now. */
    const struct rule_list candidates = rules_select(rules, RULES_ON_SOURCE);
    LIST_EACH (const struct rule *const, rule, &candidates) {
        if (!acts_before_host_attempt(*rule))
            continue;
        if (!header_of_pack(*rule))
            return TERMS_VARIABLE;
        (void)words_add_once(&terms, header_of_pack(*rule));
    }
    return str_format(TERMS_VARIABLE "=%s", words_join(&terms, " "));
}

static const char *mark_of_folder(const struct settings *settings)
{
    return path_join(path_join(settings->dir, "repaired-folders"),
                     hash_name(hash_string(HASH_START, system_cwd())));
}

static bool has_cue_for_edit(const char *source)
{
    struct words rules = {0};
    LIST_EACH (const struct edit, edit, &edit_table)
        if (edit->occasion != EDIT_ONCE_FIRED)
            words_add(&rules, edit->rule);
    return host_edits_read(&rules, source);
}

/* A pipe could not be read a second time. */
static bool names_device(const struct command *command)
{
    LIST_EACH (const struct argument, argument, &command->arguments)
        if (strstr(argument_spelling(argument), "/dev/") ||
            strstr(argument_spelling(argument), "/proc/"))
            return true;
    return false;
}

static bool may_be_old(const char *source, const struct settings *settings)
{
    if (settings->legacy != LEGACY_AUTO)
        return settings->legacy == LEGACY_ON;
    const struct project_signs signs = project_signs_for_host(source, settings->dir);
    return project_age_reason(&signs);
}

bool call_is_plain(const struct command *command, const struct unit *unit,
                   const struct settings *settings)
{
    const char *terms = system_env(TERMS_VARIABLE);
    if (!terms || settings->disable || settings->rule_files.count || !settings->dir ||
        command->opaque || command->has_response_file || unit->mode != MODE_COMPILE ||
        unit->probe || unit->sources.count != 1 || names_device(command) ||
        file_info(unit->sources.at[0]).kind != FILE_REGULAR)
        return false;
    static const struct toolkit no_toolkit;
    struct inquiry *inquiry = inquiry_new(command, &no_toolkit, false);
    const struct words headers = words_split(terms, " ");
    for (size_t i = 1; i < headers.count; i++)
        if (inquiry_exists(inquiry, headers.at[i], ""))
            return false;
    return !file_exists(mark_of_folder(settings)) && !has_cue_for_edit(unit->sources.at[0]) &&
           !may_be_old(unit->sources.at[0], settings);
}

void plain_call_note_repair(const struct settings *settings)
{
    const char *mark = settings->dir ? mark_of_folder(settings) : NULL;
    if (mark && !file_exists(mark) && file_make_folders(path_parent(mark)))
        (void)file_append(mark, "");
}

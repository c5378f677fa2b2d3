#include "wrapper/plan/dependencies.h"

#include "wrapper/base/path.h"
#include "wrapper/cuda/host_flags.h"
#include "wrapper/edit/repairs/install_paths.h"

#include <string.h>

static bool names_folder(const struct command *command, const char *folder)
{
    LIST_EACH (const struct argument, argument, &command->arguments)
        if (strstr(argument->value ? argument->value : argument->name, folder))
            return true;
    return false;
}

static bool adds_our_headers(const struct plan *plan, const struct plan_input *input)
{
    LIST_EACH (const struct change, change, &plan->changes) {
        const struct rule *rule = rules_find(input->rules, change->rule);
        if (rule && (rule_does(rule, ACTION_INCLUDE) || names_folder(&plan->command, rule->pack) ||
                     names_folder(&plan->command, rule->builtin_pack)))
            return true;
    }
    return false;
}

static bool lists_headers(const char *flag)
{
    return str_among(flag, "-M -MM -MD -MMD") || str_starts(flag, "-Wp,-MD,") ||
           str_starts(flag, "-Wp,-MMD,");
}

/* The words that ask for it in the way that the list was asked for. None if there is no need. */
static struct words empty_rules_option(const struct plan *plan)
{
    struct words words = {0};
    LIST_EACH (const struct argument, argument, &plan->command.arguments) {
        if (str_equal(argument->name, "-MP"))
            return (struct words){0};
        if (lists_headers(argument->name))
            words = WORDS("-MP");
        if (words.count || !argument_is(argument, "-Xcompiler") || !argument->value ||
            plan->unit.host == HOST_MSVC)
            continue;
        const struct host_flags flags = host_flags_parse(argument->value);
        LIST_EACH (const struct host_flag, flag, &flags)
            if (lists_headers(flag->plain))
                words = WORDS("-Xcompiler", "-MP");
    }
    return words;
}

void plan_dependencies(struct plan *plan, const struct plan_input *input)
{
    /* FindCUDA reads the list by itself, and leaves out files that are gone. */
    const char *output = plan->changes.count ? command_value(&plan->command, "-o") : NULL;
    if (!plan->changes.count || (output && str_equal(path_extension(output), ".NVCC-depend")))
        return;
    const struct words words = empty_rules_option(plan);
    const struct rule *rule = words.count && adds_our_headers(plan, input)
                                  ? rules_enabled(input->rules, "movable-headers")
                                  : NULL;
    if (!rule)
        return;
    command_append(&plan->command, &words);
    changes_add(&plan->changes, rule, "added -MP");
}

static bool asks_for_debugging(const struct command *command)
{
    LIST_EACH (const struct argument, argument, &command->arguments) {
        const struct words pieces = words_split(argument_spelling(argument), " ,=\"");
        WORDS_EACH (piece, &pieces)
            if (str_among(*piece, "-G -lineinfo") ||
                (str_starts(*piece, "-g") && !str_starts(*piece, "-gen") &&
                 !str_equal(*piece, "-g0")))
                return true;
    }
    return false;
}

void plan_install_paths(struct plan *plan, const struct plan_input *input)
{
    const bool applies = plan->changes.count && plan->unit.sources.count &&
                         plan->unit.mode > MODE_PREPROCESS && plan->unit.host != HOST_MSVC &&
                         asks_for_debugging(&plan->command) && adds_our_headers(plan, input);
    const struct rule *rule = applies ? rules_enabled(input->rules, RULE_INSTALL_PATHS) : NULL;
    if (!rule || names_folder(&plan->command, "=" NEUTRAL_DATA_FOLDER))
        return;
    const char *data_folder = path_parent(path_parent(rule->builtin_pack));
    const char *flag = str_format("-fdebug-prefix-map=%s=" NEUTRAL_DATA_FOLDER, data_folder);
    const struct words words = input->driver == DRIVER_NVCC
                                   ? WORDS("-Xcompiler", host_flag_quote(flag, plan->unit.host))
                                   : WORDS(flag);
    command_append(&plan->command, &words);
    changes_add(&plan->changes, rule,
                "named our headers " NEUTRAL_DATA_FOLDER "/... in the debugging information");
}

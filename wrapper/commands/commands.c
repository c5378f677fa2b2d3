#include "wrapper/commands/commands.h"

#include "wrapper/base/say.h"
#include "wrapper/call/announce.h"

#include <stdio.h>
#include <string.h>

extern const struct subcommand run_command;
extern const struct subcommand toolkit_command;
extern const struct subcommand toolchain_command;
extern const struct subcommand explain_command;
extern const struct subcommand log_command;
extern const struct subcommand show_command;
extern const struct subcommand inspect_command;
extern const struct subcommand check_command;
extern const struct subcommand doctor_command;
extern const struct subcommand report_command;
extern const struct subcommand port_command;
extern const struct subcommand export_command;
extern const struct subcommand import_command;
extern const struct subcommand clean_command;
extern const struct subcommand replay_command;
extern const struct subcommand reduce_command;
extern const struct subcommand rules_command;
extern const struct subcommand config_command;
extern const struct subcommand help_command;
extern const struct subcommand version_command;

const struct subcommand *const subcommands[] = {
    &run_command,     &toolchain_command, &toolkit_command,
    &explain_command, &doctor_command,    &inspect_command,
    &check_command,   &log_command,       &show_command,
    &report_command,  &port_command,      &export_command,
    &import_command,  &clean_command,     &replay_command,
    &reduce_command,  &rules_command,     &config_command,
    &help_command,    &version_command,   NULL,
};

const struct subcommand *subcommand_find(const char *name)
{
    for (const struct subcommand *const *each = subcommands; *each; each++)
        if (str_equal((*each)->name, name))
            return *each;
    return NULL;
}

void subcommand_print_help(const struct subcommand *subcommand)
{
    print("usage: nvcc-safe %s %s\n\n%s.\n", subcommand->name, subcommand->synopsis,
          subcommand->summary);
    if (subcommand->details)
        print("\n%s", subcommand->details);
}

/* Returns what is wrong, or NULL. */
static const char *parse(const struct subcommand *subcommand, const struct words *arguments,
                         struct request *request)
{
    size_t next = 0;
    for (; next < arguments->count; next++) {
        const char *word = arguments->at[next];
        const char *name = str_slice(word, strcspn(word, "="));
        const char *value = strchr(word, '=') ? strchr(word, '=') + 1 : NULL;
        const bool is_switch = subcommand->switches && str_among(word, subcommand->switches);
        const bool has_value = subcommand->options && str_among(name, subcommand->options);
        if (str_equal(word, "--")) {
            next++;
            break;
        }
        if (has_value && !value && next + 1 == arguments->count)
            return str_format("%s needs a value", name);
        if (is_switch || has_value) {
            words_add(&request->option_names, name);
            words_add(&request->option_values, is_switch ? ""
                                               : value   ? value
                                                         : arguments->at[++next]);
        } else if (subcommand->takes_command) {
            break;
        } else if (word[0] == '-' && word[1]) {
            return str_format("%s is not one of its options", word);
        } else {
            words_add(&request->operands, word);
        }
    }
    const struct words rest = words_from(arguments, next);
    words_extend(&request->operands, &rest);
    request->json = request_value(request, "--json") != NULL;

    const size_t most =
        subcommand->most_operands == ANY_NUMBER ? SIZE_MAX : (size_t)subcommand->most_operands;
    if (request->operands.count > most)
        return str_format("`%s` is one argument too many", request->operands.at[most]);
    return request->operands.count < (size_t)subcommand->least_operands ? "an argument is missing"
                                                                        : NULL;
}

enum exit_status subcommand_run(const struct subcommand *subcommand, const struct words *arguments)
{
    if (arguments->count == 1 && str_among(arguments->at[0], "--help -h")) {
        subcommand_print_help(subcommand);
        return EXIT_FINE;
    }
    struct request request = {0};
    const char *error = parse(subcommand, arguments, &request);
    if (error) {
        say_error("%s: %s; usage: nvcc-safe %s %s", subcommand->name, error, subcommand->name,
                  subcommand->synopsis);
        return EXIT_UNUSABLE;
    }
    const enum exit_status status = subcommand->run(&request);
    if (fflush(stdout) == 0 && !ferror(stdout))
        return status;
    say_error("%s: cannot write to standard output", subcommand->name);
    return EXIT_UNUSABLE;
}

const char *request_value(const struct request *request, const char *option)
{
    for (size_t i = request->option_names.count; i-- > 0;)
        if (str_equal(request->option_names.at[i], option))
            return request->option_values.at[i];
    return NULL;
}

bool request_count(const struct request *request, const char *option, int64_t *number)
{
    const char *value = request_value(request, option);
    if (!value || (str_to_number(value, number) && *number > 0 && *number <= INT32_MAX))
        return true;
    say_error("%s takes a whole number above 0, not `%s`", option, value);
    return false;
}

bool subcommand_context(struct context *context)
{
    const char *error = NULL;
    if (!context_load(context, &error)) {
        say_error("%s", error);
        return false;
    }
    announce_troubles(context, NULL);
    return true;
}

enum exit_status subcommand_log_trouble(const struct cache *cache)
{
    say_error("cannot use the log: %s",
              cache_trouble(cache) ? cache_trouble(cache) : "unknown cause");
    return EXIT_UNUSABLE;
}

void print_json(const char *json)
{
    (void)puts(json);
}

/* The subcommands, and what they share. Each lives in a file of its name. */
#ifndef NVCC_SAFE_COMMANDS_H
#define NVCC_SAFE_COMMANDS_H

#include "wrapper/config/context.h"

enum exit_status {
    EXIT_FINE = 0,
    EXIT_NEGATIVE = 1, /* it ran, and the answer is no */
    EXIT_UNUSABLE = 2, /* bad arguments, or input that cannot be read */
};

/* A subcommand's arguments, sorted out. */
struct request {
    struct words option_names;
    struct words option_values; /* "" for a switch */
    struct words operands;
    bool json;
};

enum { ANY_NUMBER = -1 };

struct subcommand {
    const char *name;
    const char *synopsis; /* what follows the name */
    const char *summary;
    const char *details;  /* more lines for `help NAME`, or NULL */
    const char *switches; /* space-separated, or NULL */
    const char *options;  /* those that take a value, likewise */
    int least_operands;
    int most_operands;
    bool takes_command; /* the first word that is not one of its options starts the operands */
    enum exit_status (*run)(const struct request *request);
};

/* In the order that `help` lists them. Ends with NULL. */
extern const struct subcommand *const subcommands[];

const struct subcommand *subcommand_find(const char *name);
/*
 * For a command line that starts with a word such as `docter` or `make`, which nvcc is sure to
 * refuse: the message that says what was probably meant. Otherwise NULL.
 */
const char *subcommand_mistake(const struct words *arguments);
/* "there is no subcommand ...", with the closest name if one is close. */
const char *subcommand_unknown(const char *word);
enum exit_status subcommand_run(const struct subcommand *subcommand, const struct words *arguments);
void subcommand_print_help(const struct subcommand *subcommand);

/* The last value given for the option, or NULL. */
const char *request_value(const struct request *request, const char *option);
/* Leaves *number alone if the option is absent. Says what is wrong and returns false if it is bad.
 */
bool request_count(const struct request *request, const char *option, int64_t *number);

/* Loads the context, and says what is wrong with it. */
bool subcommand_context(struct context *context);
/* Says that the log cannot be read, and why. */
enum exit_status subcommand_log_trouble(const struct cache *cache);
/* One line on stdout. */
void print_json(const char *json);

#endif

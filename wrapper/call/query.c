#include "wrapper/call/query.h"

#include "wrapper/cuda/gencode.h"

static bool asks_for_output(const struct argument *argument)
{
    /* By name, as a host compiler's command has no toolkit to list its options. */
    return option_traits(argument->name) &
               (OPTION_PHASE | OPTION_SIDE_EFFECT | OPTION_SHOWS_STAGES) ||
           (argument->kind == ARGUMENT_UNKNOWN &&
            (str_starts(argument->name, "-o") || str_starts(argument->name, "-M") ||
             str_starts(argument->name, "-Wp,-M")));
}

struct words query_options(const struct command *command, enum query_targets targets)
{
    struct words options = {0};
    LIST_EACH (const struct argument, argument, &command->arguments) {
        const struct words words = argument_words(argument);
        if (argument->kind != ARGUMENT_GROUP && argument->kind != ARGUMENT_INPUT &&
            !asks_for_output(argument) &&
            (targets == TARGETS_KEPT || !argument_names_target(argument)))
            words_extend(&options, &words);
    }
    return options;
}

/* Gathers what can be had about a whole command: its sources, preprocessed for each target. */
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/crash/contents.h"

/* The words without the named options, and without inputs unless `with_inputs`. */
static struct words words_without(const struct command *original, unsigned traits, bool with_inputs)
{
    struct command command = command_copy(original);
    command_open_groups(&command, GROUP_VARIABLE);
    command_open_groups(&command, GROUP_OPTIONS_FILE);
    command_drop_options(&command, traits);
    LIST_EACH (struct argument, argument, &command.arguments)
        if (argument->kind == ARGUMENT_INPUT && !with_inputs)
            command_drop(&command, argument);
    command_settle(&command);
    return command_words(&command);
}

static void add_preprocessed(struct reproducer *reproducer, const struct words *flags,
                             const char *source, const struct gpus *archs, const struct text *input)
{
    LIST_EACH (const int, arch, archs) {
        struct words argv =
            WORDS(reproducer->tool, "-E", str_format("-arch=compute_%d", *arch), source);
        words_extend(&argv, flags);
        struct text content = {0};
        if (reproducer_capture(&argv, input, &content))
            (void)reproducer_add_input(
                reproducer, str_format("%s.compute_%d.ii", path_stem(source), *arch), content);
    }
}

const char *reproducer_for_command(const struct settings *settings,
                                   const struct crash_context *context,
                                   const struct command *command, const struct unit *unit,
                                   const struct targets *targets, const struct text *input)
{
    struct reproducer reproducer = {
        .context = context,
        .tool = path_join(system_cwd(), context->argv.at[0]),
        .arguments = words_without(command, OPTION_SIDE_EFFECT, true),
        .environment = context->environment,
        .folder = system_cwd(),
        .remarks =
            WORDS("The stage that crashed is not known, so this replays the whole command, in "
                  "the project's folder. The attached sources are preprocessed for each target."),
    };
    if (input)
        (void)reproducer_add_input(&reproducer, "stdin", *input);

    const struct words flags = words_without(
        command, OPTION_SIDE_EFFECT | OPTION_PHASE | OPTION_NAMES_TARGET | OPTION_LTO, false);
    const struct gpus archs = targets_virtual(targets);
    WORDS_EACH (source, &unit->sources) {
        struct text content = {0};
        if (file_info(*source).kind == FILE_REGULAR && file_read(*source, 256 << 20, &content))
            (void)reproducer_add_input(&reproducer, *source, content);
        if (input_kind_of(*source) != INPUT_PTX)
            add_preprocessed(&reproducer, &flags, *source, &archs, input);
    }
    return reproducer_store(settings, &reproducer);
}

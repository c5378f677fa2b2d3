#include "wrapper/survey/early_macros.h"

#include "wrapper/base/file.h"
#include "wrapper/syntax/header_macros.h"

#include <string.h>

static bool names(const char *definition, const char *macro)
{
    const size_t size = strcspn(macro, "=");
    return strncmp(definition, macro, size) == 0 && !char_is_word(definition[size]);
}

static bool is_defined(const struct command *command, const char *macro)
{
    struct words definitions = command_list(command, "-D");
    /* A host compiler's call, and one that nvcc passes on, may spell it in other ways. */
    LIST_EACH (const struct argument, argument, &command->arguments) {
        const char *option =
            argument->kind == ARGUMENT_UNKNOWN ? strstr(argument_spelling(argument), "-D") : NULL;
        if (option)
            words_add(&definitions, option + strlen("-D"));
    }
    WORDS_EACH (definition, &definitions)
        if (names(*definition, macro))
            return true;
    return false;
}

static enum language language_of(const struct plan_input *input, const struct unit *unit)
{
    if (unit->has_cuda_source)
        return LANGUAGE_CUDA;
    const char *named = command_value(input->command, "-x");
    const bool forces_cxx =
        input->driver != DRIVER_NVCC && strstr(input->surroundings.host_compiler, "++");
    const bool is_c =
        named ? str_equal(named, "c") : str_ends(unit->sources.at[0], ".c") && !forces_cxx;
    return is_c ? LANGUAGE_C : LANGUAGE_CXX;
}

struct words early_macros_of(const struct plan_input *input)
{
    enum { SIZE_LIMIT = 16 << 20 };
    const struct unit unit = unit_describe(input->command, &input->surroundings);
    struct words macros = {0};
    struct text source = {0};
    if (unit.sources.count != 1 || unit.host == HOST_MSVC ||
        file_info(unit.sources.at[0]).kind != FILE_REGULAR ||
        !file_read(unit.sources.at[0], SIZE_LIMIT, &source))
        return macros;
    const struct words defined = header_macros_of(&source, language_of(input, &unit));
    WORDS_EACH (macro, &defined)
        if (!is_defined(input->command, *macro))
            words_add(&macros, *macro);
    return macros;
}

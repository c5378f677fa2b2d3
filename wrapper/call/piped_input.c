#include "wrapper/call/piped_input.h"

#include "wrapper/base/file.h"
#include "wrapper/base/system.h"

#include <string.h>

/* Any option may name one, in any spelling: -include<(...), -Xcompiler @/dev/fd/63. */
static bool hold_descriptors(const char *word)
{
    static const char *const folders[] = {"/dev/fd/", "/proc/self/fd/"};
    bool held = !strstr(word, "/dev/stdin") || file_hold_pipe(0);
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        for (const char *at = word; (at = strstr(at, folders[i]));) {
            at += strlen(folders[i]);
            int64_t number = 0;
            if (str_to_number(str_slice(at, strspn(at, "0123456789")), &number) &&
                number <= INT32_MAX)
                held = file_hold_pipe((int)number) && held;
        }
    }
    return held;
}

/* There can be thousands of objects, and no linker reads one from a pipe. */
static const char *file_read_by(const struct argument *argument)
{
    if (argument->kind == ARGUMENT_INPUT)
        return str_ends(argument->name, platform.object_suffix) ? NULL : argument->name;
    return str_among(argument->name, "-include -imacros -optf") ? argument->value : NULL;
}

bool piped_input_hold(const struct command *command)
{
    bool repeatable = true;
    LIST_EACH (const struct argument, argument, &command->arguments) {
        /* The program that --run starts has its own use for what it is given. */
        if (argument_is(argument, "-run-args") || argument_is(argument, "-D"))
            continue;
        const bool held = hold_descriptors(argument->value ? argument->value : argument->name);
        const char *path = file_read_by(argument);
        repeatable =
            repeatable && held &&
            (!path || str_equal(path, platform.null_device) || file_info(path).kind != FILE_OTHER);
    }
    return repeatable;
}

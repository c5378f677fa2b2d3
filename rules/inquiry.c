#include "rules/inquiry.h"

#include "rules/library_headers.h"
#include "wrapper/base/file.h"
#include "wrapper/base/map.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/cuda/host_flags.h"
#include "wrapper/cuda/quoting.h"

#include <stdlib.h>
#include <string.h>

struct inquiry {
    const struct command *command;
    const struct toolkit *toolkit;
    bool by_nvcc;
    struct words arguments;
    struct words include_path;
    bool knows_include_path;
    struct map questions;
    struct LIST(struct release) releases; /* one for each question */
};

struct release release_parse(const char *text)
{
    struct release release = {0};
    while (release.count < RELEASE_PARTS && char_is_digit(*text)) {
        char *end = NULL;
        release.parts[release.count++] = strtoll(text, &end, str_starts(text, "0x") ? 16 : 10);
        if (*end != '.')
            break;
        text = end + 1;
    }
    return release;
}

struct inquiry *inquiry_new(const struct command *command, const struct toolkit *toolkit,
                            bool by_nvcc)
{
    return mem_copy(&(struct inquiry){.command = command, .toolkit = toolkit, .by_nvcc = by_nvcc},
                    sizeof(struct inquiry));
}

static struct words host_flags_in(const struct argument *argument)
{
    struct words words = {0};
    if (!argument_is(argument, "-Xcompiler") || !argument->value)
        return words;
    const struct host_flags flags = host_flags_parse(argument->value);
    LIST_EACH (const struct host_flag, flag, &flags)
        words_add(&words, flag->plain);
    return words;
}

bool inquiry_has_argument(struct inquiry *inquiry, const struct patterns *patterns)
{
    if (!inquiry->arguments.count) {
        LIST_EACH (const struct argument, argument, &inquiry->command->arguments) {
            const struct words flags = host_flags_in(argument);
            words_add(&inquiry->arguments, argument_spelling(argument));
            words_extend(&inquiry->arguments, &flags);
        }
    }
    WORDS_EACH (argument, &inquiry->arguments)
        if (patterns_match(patterns, *argument, NULL))
            return true;
    return false;
}

/* What the option names, as nvcc's own or as the host compiler's, glued to it or after it. */
static void add_named(struct inquiry *inquiry, const char *option)
{
    struct words flags = {0};
    LIST_EACH (const struct argument, argument, &inquiry->command->arguments) {
        const bool is_own = inquiry->by_nvcc && argument_is(argument, option) && argument->value;
        const struct words words = is_own ? split_comma_list(argument->value)
                                   : argument_is(argument, "-Xcompiler") ? host_flags_in(argument)
                                   : argument->kind == ARGUMENT_GROUP    ? (struct words){0}
                                                                         : argument_words(argument);
        words_extend(is_own ? &inquiry->include_path : &flags, &words);
    }
    for (size_t i = 0; i < flags.count; i++) {
        const char *glued = str_after(flags.at[i], option);
        if (glued && (*glued || i + 1 < flags.count))
            words_add(&inquiry->include_path, *glued ? glued : flags.at[++i]);
    }
}

static void add_variable(struct inquiry *inquiry, const char *name)
{
    const struct words folders =
        words_split(system_env(name) ? system_env(name) : "", platform.list_separator);
    words_extend(&inquiry->include_path, &folders);
}

const struct words *inquiry_include_path(struct inquiry *inquiry)
{
    struct words *folders = &inquiry->include_path;
    if (inquiry->knows_include_path)
        return folders;
    inquiry->knows_include_path = true;
    const char *toolkit = inquiry->by_nvcc ? inquiry->toolkit->include_folder : NULL;
    add_named(inquiry, "-I");
    if (toolkit)
        words_add(folders, toolkit);
    add_variable(inquiry, "CPATH");
    add_named(inquiry, "-isystem");
    if (toolkit)
        words_add(folders, path_join(toolkit, "cccl"));
    add_variable(inquiry, platform.windows ? "INCLUDE" : "CPLUS_INCLUDE_PATH");
    add_variable(inquiry, "C_INCLUDE_PATH");
    const struct words usual = WORDS("/usr/local/include", "/usr/include/x86_64-linux-gnu",
                                     "/usr/include/aarch64-linux-gnu", "/usr/include");
    if (!platform.windows)
        words_extend(folders, &usual);
    add_named(inquiry, "-idirafter");
    return folders;
}

bool inquiry_exists(struct inquiry *inquiry, const char *name, const char *pack)
{
    if (*name == '<' && str_ends(name, ">"))
        return header_find(inquiry_include_path(inquiry), str_slice(name + 1, strlen(name) - 2));
    if (inquiry->toolkit->include_folder)
        name = str_replace(name, "${include}", inquiry->toolkit->include_folder);
    return file_exists(str_replace(name, "${pack}", pack));
}

bool inquiry_is_in_toolkit(const struct inquiry *inquiry, const char *path)
{
    const char *folder = inquiry->toolkit->include_folder;
    /* Resolving takes a system call for each part of a path, and every call asks about these two.
     */
    if (!folder || str_equal(path, folder))
        return false;
    if (str_equal(path, path_join(folder, "cccl")))
        return true;
    const char *file = file_resolve(path);
    const char *root = file ? file_resolve(folder) : NULL;
    return root && str_starts(path_with_slashes(file), str_format("%s/", path_with_slashes(root)));
}

static struct release read_release(struct inquiry *inquiry, const char *header,
                                   const struct words *macros)
{
    struct release release = {0};
    WORDS_EACH (macro, macros) {
        const char *value = header_macro(inquiry_include_path(inquiry), header, *macro);
        const struct release part = release_parse(value ? value + (*value == '"') : "");
        if (!part.count || macros->count == 1)
            return part;
        release.parts[release.count++] = part.parts[0];
    }
    return release;
}

struct release inquiry_release(struct inquiry *inquiry, const char *header,
                               const struct words *macros)
{
    const size_t number =
        map_number(&inquiry->questions, 0, str_format("%s %s", header, words_join(macros, " ")));
    if (number == inquiry->releases.count) {
        const struct release release = read_release(inquiry, header, macros);
        LIST_PUSH(&inquiry->releases, release);
    }
    return inquiry->releases.at[number];
}

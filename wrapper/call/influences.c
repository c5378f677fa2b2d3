#include "wrapper/call/influences.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"

#include <string.h>

enum { OPTIONS_FILE_LIMIT = 1 << 24, MOST_OPTIONS_FILES = 100 };

#define SEPARATORS " \t\r\n,=\"'"

static uint64_t hash_file(uint64_t hash, const char *path, struct text *content)
{
    if (file_info(path).kind == FILE_REGULAR)
        (void)file_read(path, OPTIONS_FILE_LIMIT, content);
    return hash_string(hash, text_string(content));
}

/* The command and the host compiler's options files, cut at all that can join an option to more. */
static struct words pieces_of(const struct call *call, const struct command *command)
{
    struct words words = {0};
    LIST_EACH (const struct argument, argument, &command->arguments)
        if (argument->kind != ARGUMENT_GROUP)
            words_add(&words, argument_spelling(argument));
    LIST_EACH (const struct host_source, source, &call->input.host_sources)
        words_extend(&words, &source->words);
    return words_split(words_join(&words, " "), SEPARATORS);
}

uint64_t influences_of_files(uint64_t hash, const struct call *call, const struct command *command)
{
    LIST_EACH (const struct host_source, source, &call->input.host_sources)
        hash = hash_string(hash, words_quote(&source->words));
    struct words pieces = pieces_of(call, command);
    int files = 0;
    for (size_t i = 1; i < pieces.count && files < MOST_OPTIONS_FILES; i++) {
        const char *response_file = str_after(pieces.at[i], "@");
        if (!response_file &&
            !str_among(pieces.at[i - 1], "-optf --options-file -specs --specs --config"))
            continue;
        struct text content = {0};
        hash = hash_file(hash, response_file ? response_file : pieces.at[i], &content);
        const struct words more = words_split(text_string(&content), SEPARATORS);
        words_extend(&pieces, &more);
        files++;
    }
    return hash;
}

static uint64_t hash_variables(uint64_t hash, const char *names)
{
    const struct words each = words_split(names, " ");
    WORDS_EACH (name, &each)
        hash = hash_string(hash, system_env(*name) ? system_env(*name) : "");
    return hash;
}

uint64_t influences_of_variables(uint64_t hash)
{
    return hash_variables(hash, "INCLUDES SYSTEM_INCLUDES CUDAFE_FLAGS NVVM_FLAGS PTXAS_FLAGS "
                                "OCG_FLAGS CCC_OVERRIDE_OPTIONS");
}

/* Leaves out variables that differ between builds, and ours, which the settings already cover. */
static uint64_t hash_environment(uint64_t hash)
{
    struct words variables = system_environment();
    words_sort(&variables);
    WORDS_EACH (variable, &variables)
        if (!str_starts(*variable, "NVCC_SAFE_") &&
            !str_among(str_slice(*variable, strcspn(*variable, "=")),
                       "_ OLDPWD SHLVL MAKEFLAGS MFLAGS MAKELEVEL MAKE_TERMOUT MAKE_TERMERR"))
            hash = hash_string(hash, *variable);
    return hash;
}

/* A script, or a link to a launcher such as MPI's, may take flags from any variable. */
static bool is_wrapper(const char *program)
{
    const char *resolved = file_resolve(program);
    FILE *stream = resolved ? file_open(resolved, "rb") : NULL;
    if (!stream)
        return false;
    const bool is_script = fgetc(stream) == '#';
    (void)fclose(stream);
    const char *name = path_program(resolved);
    if (is_script)
        return !compiler_only_forwards(resolved);
    return !(strstr(name, "gcc") || strstr(name, "g++") || strstr(name, "clang") ||
             str_equal(name, "nvcc"));
}

uint64_t influences_of_tools(uint64_t hash, const struct call *call, const struct unit *unit)
{
    const struct toolkit *toolkit = &call->toolkit;
    const char *const parts[] = {toolkit->release, toolkit->include_folder,
                                 toolkit->thrust_version};
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        hash = hash_string(hash, parts[i] ? parts[i] : "");
    hash = hash_variables(hash, "PATH CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH NVCC_CCBIN "
                                "COMPILER_PATH GCC_EXEC_PREFIX");

    /* Each of that name counts, since the first may only pass the call on to the next. */
    struct words programs =
        file_find_programs(file_info(unit->host_compiler).kind == FILE_FOLDER
                               ? path_join(unit->host_compiler, platform.host_compiler)
                               : unit->host_compiler);
    const bool wrapped =
        is_wrapper(call->compiler.path) || (programs.count && is_wrapper(programs.at[0]));
    words_add(&programs, call->compiler.path);
    WORDS_EACH (program, &programs)
        hash = hash_string(hash_string(hash, *program), file_stamp(*program));
    return wrapped ? hash_environment(hash) : hash;
}

static uint64_t hash_rule_files(uint64_t hash, const char *path)
{
    if (file_info(path).kind != FILE_FOLDER)
        return hash_string(hash_string(hash, path), file_stamp(path));
    const struct words names = file_list(path);
    WORDS_EACH (name, &names)
        if (str_ends(*name, ".rules") || str_equal(*name, "pack.conf"))
            hash = hash_string(hash, file_stamp(path_join(path, *name)));
    return hash;
}

uint64_t influences_of_settings(uint64_t hash, const struct settings *settings)
{
    hash = hash_string(hash, str_format("%u %s", settings->legacy, words_quote(&settings->skip)));
    WORDS_EACH (path, &settings->rule_files)
        hash = hash_rule_files(hash, *path);
    return hash;
}

struct words influences_include_path(const struct call *call)
{
    struct words folders = words_from(inquiry_include_path(call->input.inquiry), 0);
    const struct words options = WORDS("-I", "-iquote", "-isystem", "-idirafter");
    const struct words pieces = pieces_of(call, &call->command);
    for (size_t i = 0; i < pieces.count; i++) {
        WORDS_EACH (option, &options) {
            const char *glued = str_after(pieces.at[i], *option);
            if (glued && (*glued || i + 1 < pieces.count))
                (void)words_add_once(&folders, *glued ? glued : pieces.at[i + 1]);
        }
    }
    return folders;
}

struct words influences_forced_headers(const struct call *call)
{
    struct words headers = command_list(&call->command, "-include");
    const struct words pieces = pieces_of(call, &call->command);
    for (size_t i = 1; i < pieces.count; i++)
        if (str_among(pieces.at[i - 1], "-include -imacros"))
            (void)words_add_once(&headers, pieces.at[i]);
    return headers;
}

#include "wrapper/call/inputs.h"

#include "rules/library_headers.h"
#include "rules/subject.h"
#include "wrapper/base/file.h"
#include "wrapper/base/map.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/call/influences.h"
#include "wrapper/config/install.h"
#include "wrapper/syntax/directives.h"

#include <inttypes.h>
#include <string.h>

enum { SOURCE_LIMIT = 256 << 20, MOST_FILES = 50000, NEWEST_KEPT = 10 };

struct reading {
    struct words folders; /* where the project's headers may be */
    struct words files;
    struct map identities; /* of those files, which many paths may lead to */
    struct map searched;   /* the names that the folders were searched for */
    struct words digests;
    struct written_files newest;
    uint64_t hash;
};

static void note_time(struct written_files *newest, struct written_file file)
{
    if (newest->count < NEWEST_KEPT)
        LIST_PUSH(newest, file);
    else if (file.modified_us <= newest->at[NEWEST_KEPT - 1].modified_us)
        return;
    size_t place = newest->count - 1;
    for (; place && newest->at[place - 1].modified_us < file.modified_us; place--)
        newest->at[place] = newest->at[place - 1];
    newest->at[place] = file;
}

static void add_source(struct reading *reading, const char *path)
{
    const struct file_info info = path ? file_info(path) : (struct file_info){0};
    if (info.kind != FILE_REGULAR || reading->files.count == MOST_FILES)
        return;
    const char *identity = str_format("%" PRIu64 " %" PRIu64, info.device, info.inode);
    if (map_number(&reading->identities, 0, identity) < reading->files.count)
        return;
    words_add(&reading->files, path);
    note_time(&reading->newest, (struct written_file){path, info.modified_ns / 1000});
}

static void add_header(struct reading *reading, const char *includer, struct slice header)
{
    const char *path = header_find_beside(includer, header);
    const size_t known = reading->searched.count;
    if (!path && map_number(&reading->searched, 0, header_name(header)) == known)
        path = header_find(&reading->folders, header_name(header));
    add_source(reading, path);
}

/* For #include_next, which may reach the header of that name in any of the folders. */
static void add_namesakes(struct reading *reading, struct slice header)
{
    WORDS_EACH (folder, &reading->folders)
        add_source(reading, path_join(*folder, header_name(header)));
}

/* Every #include counts, under whatever condition or in a comment. Lexing would take far longer. */
static void add_headers_of(struct reading *reading, const char *path, const char *content)
{
    for (const char *at = content; (at = strchr(at, '#'));) {
        at += 1 + strspn(at + 1, " \t");
        if (!str_starts(at, "include"))
            continue;
        const bool is_next = str_starts(at, "include_next");
        at += strcspn(at, "<\"\n");
        const size_t size = *at == '<' || *at == '"' ? strcspn(at + 1, ">\"\n") : 0;
        if (!size || !at[size + 1])
            continue;
        if (is_next)
            add_namesakes(reading, (struct slice){at, size + 2});
        else
            add_header(reading, path, (struct slice){at, size + 2});
    }
}

static void read_sources(struct reading *reading)
{
    struct text content = {0};
    for (size_t i = 0; i < reading->files.count; i++) {
        text_clear(&content);
        (void)file_read(reading->files.at[i], SOURCE_LIMIT, &content);
        const char *digest = file_digest(&content);
        reading->hash = hash_string(reading->hash, digest);
        if (i < MOST_DIGESTS)
            words_add(&reading->digests, digest);
        add_headers_of(reading, reading->files.at[i], text_string(&content));
    }
}

/* Objects and libraries are too large to read, and nvcc never makes the same bytes twice. */
static void add_binary(struct reading *reading, const char *path)
{
    const struct file_info info = path ? file_info(path) : (struct file_info){0};
    if (info.kind != FILE_REGULAR)
        return;
    reading->hash = hash_string(reading->hash, file_stamp(path));
    note_time(&reading->newest, (struct written_file){path, info.modified_ns / 1000});
}

static void add_binaries(struct reading *reading, const struct command *command,
                         const struct unit *unit)
{
    LIST_EACH (const struct argument, argument, &command->arguments)
        if (argument->kind == ARGUMENT_INPUT && !words_contain(&unit->sources, argument->name))
            add_binary(reading, argument->name);
    const struct words folders = command_list(command, "-L");
    const struct words libraries = command_list(command, "-l");
    WORDS_EACH (library, &libraries) {
        add_binary(reading, header_find(&folders, str_format("lib%s.so", *library)));
        add_binary(reading, header_find(&folders, str_format("lib%s.a", *library)));
    }
}

/* The system's headers and the toolkit's belong to the surroundings. */
static bool is_installed(const char *folder)
{
    const char *top = str_equal(path_name(folder), "cccl") ? path_parent(folder) : folder;
    return str_starts(folder, "/usr/include") || str_equal(folder, "/usr/local/include") ||
           file_exists(path_join(top, "cuda_runtime.h"));
}

static struct reading read_files(const struct call *call, const struct unit *unit)
{
    struct reading reading = {.hash = HASH_START};
    const struct words folders = influences_include_path(call);
    WORDS_EACH (folder, &folders)
        if (!is_installed(*folder))
            words_add(&reading.folders, *folder);
    WORDS_EACH (source, &unit->sources)
        add_source(&reading, *source);
    const struct words forced = influences_forced_headers(call);
    WORDS_EACH (header, &forced)
        add_source(&reading,
                   file_exists(*header) ? *header : header_find(&reading.folders, *header));
    read_sources(&reading);
    if (unit->mode >= MODE_DEVICE_LINK || unit->binaries.count)
        add_binaries(&reading, &call->command, unit);
    return reading;
}

/* What nvcc's flag variables add belongs to the surroundings. */
static const char *hash_command(const struct call *call, const char *project)
{
    const struct command *command = &call->command;
    uint64_t hash = hash_string(HASH_START, str_replace(call->input.surroundings.cwd, project, ""));
    LIST_EACH (const struct argument, argument, &command->arguments)
        if (argument->kind != ARGUMENT_GROUP &&
            !(argument->group && command->groups.at[argument->group - 1].kind == GROUP_VARIABLE))
            hash = hash_string(hash, str_replace(argument_spelling(argument), project, ""));
    return hash_name(influences_of_files(hash, call, command));
}

static const char *missing_file(const struct call *call, const struct attempt *attempt)
{
    LIST_EACH (const struct argument, argument, &call->command.arguments)
        if (argument->kind == ARGUMENT_INPUT && !str_equal(argument->name, "-") &&
            !file_exists(argument->name))
            return argument->name;
    const struct patterns wordings = subject_wordings();
    const struct subject subject = subject_of(&wordings, attempt->verdict.message);
    if (subject.name && subject.kind == SUBJECT_LIBRARY)
        return str_format("lib%s", subject.name);
    return subject.kind == SUBJECT_HEADER ? subject.name : NULL;
}

static struct words files_written(const struct plan *plan)
{
    const struct command *command = &plan->command;
    struct words files = unit_outputs(&plan->unit, command);
    if (command_value(command, "-MF"))
        words_add(&files, command_value(command, "-MF"));
    /* Kept intermediate files are named after the source alone. */
    const char *kept = command_value(command, "-keep-dir");
    if (command_has(command, "-keep") || command_has(command, "-save-temps"))
        WORDS_EACH (source, &plan->unit.sources)
            words_add(&files, path_join(kept ? kept : ".", str_format("%s.*", path_stem(*source))));
    return words_except(&files, platform.null_device);
}

/* With a slash at its end. Another job may have made it by now, and then the error shows it. */
static const char *missing_folder(const struct words *outputs, const char *error)
{
    WORDS_EACH (output, outputs) {
        const bool is_blamed = error && path_has_folder(*output) &&
                               strstr(error, str_format("%s: No such file or directory", *output));
        if (is_blamed || !file_exists(path_parent(*output)))
            return path_join(path_parent(*output), "");
    }
    return NULL;
}

static void add_hashed(struct surroundings *all, const char *name, const char *value)
{
    const char *hash = value ? hash_name(hash_string(HASH_START, value)) : NULL;
    if (hash)
        LIST_PUSH(all, (struct surrounding){name, hash + strlen(hash) - 4});
}

static struct surroundings surroundings_of(const struct call *call, const struct unit *unit)
{
    static const char variables[] =
        "PATH CPATH C_INCLUDE_PATH CPLUS_INCLUDE_PATH LIBRARY_PATH LD_LIBRARY_PATH COMPILER_PATH "
        "GCC_EXEC_PREFIX NVCC_CCBIN NVCC_PREPEND_FLAGS NVCC_APPEND_FLAGS INCLUDES SYSTEM_INCLUDES "
        "LIBRARIES CUDAFE_FLAGS NVVM_FLAGS PTXAS_FLAGS INCLUDE LIB CL";
    struct surroundings all = {0};
    const struct words compilers = file_find_programs(unit->host_compiler);
    const char *compiler = compilers.count ? file_resolve(compilers.at[0]) : NULL;
    if (call->toolkit.release)
        LIST_PUSH(&all, (struct surrounding){SURROUNDING_TOOLKIT, call->toolkit.release});
    if (compiler)
        LIST_PUSH(&all, (struct surrounding){SURROUNDING_HOST_COMPILER,
                                             str_format("%s of %" PRIu64 " bytes", compiler,
                                                        file_info(compiler).size)});
    LIST_PUSH(&all, (struct surrounding){"nvcc-safe", install_commit()});
    for (enum setting_key key = SETTING_NVCC; key < SETTING_COUNT; key++) {
        const struct setting_source *source = &call->context.settings.sources[key];
        if (!str_equal(source->origin, "default") && key != SETTING_DIR && key != SETTING_QUIET)
            add_hashed(&all, str_format("the setting `%s`", setting_name(key)), source->value);
    }
    const struct words names = words_split(variables, " ");
    WORDS_EACH (name, &names)
        add_hashed(&all, *name, system_env(*name));
    return all;
}

struct call_inputs inputs_of(const struct call *call, const struct plan *plan,
                             const struct attempt *attempt, const char *project)
{
    const enum verdict_kind kind = attempt->verdict.kind;
    const struct unit unit = unit_describe(&call->command, &call->input.surroundings);
    bool reads_pipe = unit.reads_stdin;
    WORDS_EACH (source, &unit.sources)
        reads_pipe |= file_info(*source).kind == FILE_OTHER || str_starts(*source, "/dev/fd/");
    /* An interrupted call has no outcome, and the failure of the user's program is not ours. */
    if (kind == VERDICT_STOPPED || reads_pipe || call->command.opaque)
        return (struct call_inputs){0};
    const struct reading reading = read_files(call, &unit);
    struct call_inputs inputs = {
        .command = hash_command(call, project),
        .files = hash_name(reading.hash),
        .digests = reading.digests,
        .newest = reading.newest,
        .missing = kind == VERDICT_ORDINARY ? missing_file(call, attempt) : NULL,
        .outputs = files_written(plan),
        .surroundings = surroundings_of(call, &unit),
        .could_not_write = kind == VERDICT_DISK,
    };
    if (kind == VERDICT_ORDINARY && !inputs.missing)
        inputs.missing = missing_folder(&inputs.outputs, attempt->verdict.message);
    if (system_env(RUN_START_VARIABLE))
        (void)str_to_number(system_env(RUN_START_VARIABLE), &inputs.build_start_us);
    return inputs;
}

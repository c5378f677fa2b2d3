#include "wrapper/intercept/preload/redirect.h"

#include "wrapper/intercept/preload/programs.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

static const char preload_prefix[] = "LD_PRELOAD=";
static const char setting_prefix[] = "NVCC_SAFE_";

/* As they were when this process started: a build tool may clear its children's environment. */
static const char *wrapper;
static const char *library;
static char *settings[64];

static bool starts_with(const char *string, const char *prefix)
{
    return strncmp(string, prefix, strlen(prefix)) == 0;
}

static char *kept(const char *string)
{
    static char store[1 << 15];
    static size_t used;
    size_t size = strlen(string) + 1;
    if (size > sizeof store - used)
        return NULL;
    used += size;
    return memcpy(store + used - size, string, size);
}

static void remember_surroundings(void)
{
    const char *named = getenv(REDIRECT_WRAPPER_VARIABLE);
    Dl_info self;
    if (!named || !dladdr(&wrapper, &self))
        return;
    library = self.dli_fname;
    wrapper = kept(named);
    size_t count = 0;
    for (char **entry = environ; *entry && count + 1 < sizeof settings / sizeof *settings; entry++)
        if (starts_with(*entry, setting_prefix) && (settings[count] = kept(*entry)))
            count++;
}

static const char *name_of(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

/* Not any word with a dash: build-gcc and bench-clang are a project's own programs. */
static bool starts_with_target(const char *name)
{
    return starts_with(name, "x86_64-") || starts_with(name, "aarch64-") ||
           starts_with(name, "powerpc64le-");
}

/* With a target in front and any version behind: x86_64-linux-gnu-g++-12. */
static bool is_named(const char *name, const char *tool)
{
    size_t size = strlen(name);
    while (size > 0 && strchr("0123456789.-", name[size - 1]))
        size--;
    size_t tool_size = strlen(tool);
    return size >= tool_size && memcmp(name + size - tool_size, tool, tool_size) == 0 &&
           (size == tool_size || (name[size - tool_size - 1] == '-' && starts_with_target(name)));
}

static bool is_host_compiler(const char *name)
{
    static const char *const tools[] = {"gcc", "g++", "cc", "c++", "clang", "clang++"};
    for (size_t i = 0; i < sizeof tools / sizeof *tools; i++)
        if (is_named(name, tools[i]))
            return true;
    return false;
}

const char *redirect_missing_nvcc(const char *path)
{
    static const char ending[] = "/bin/nvcc";
    size_t size = wrapper ? strlen(path) : 0;
    bool fits = size >= strlen(ending) && strcmp(path + size - strlen(ending), ending) == 0;
    return fits && !program_is_runnable(path) ? wrapper : NULL;
}

/* A call that would fail is left to fail, as callers walk PATH by trying each folder. */
static bool is_compiler(const char *path)
{
    const char *name = name_of(path);
    /* The descriptor may not survive until nvcc-safe needs it. */
    if (starts_with(path, "/proc/self/fd/"))
        return false;
    return (strcmp(name, "nvcc") == 0 || is_host_compiler(name)) &&
           (program_is_runnable(path) || redirect_missing_nvcc(path));
}

/* Meson puts one there by itself. sccache would then compile in its server, out of our sight. */
static bool is_cache_before_nvcc(const char *path, char *const *argv)
{
    const char *name = name_of(path);
    return (strcmp(name, "ccache") == 0 || strcmp(name, "sccache") == 0) && argv[1] &&
           strcmp(name_of(argv[1]), "nvcc") == 0 && program_is_runnable(path);
}

static size_t count_of(char *const *list)
{
    size_t count = 0;
    while (list && list[count])
        count++;
    return count;
}

static const char *value_in(char *const *environment, const char *entry)
{
    size_t size = strcspn(entry, "=") + 1;
    for (; environment && *environment; environment++)
        if (strncmp(*environment, entry, size) == 0)
            return *environment + size;
    return NULL;
}

/* Not its tools and scripts, a build, or a configure step inside another. */
static bool is_cmake_configuring(const char *path, struct start start)
{
    static const char *const others[] = {"-E",
                                         "-P",
                                         "-N",
                                         "--build",
                                         "--version",
                                         "--help",
                                         "--open",
                                         "--workflow",
                                         "--find-package",
                                         "--list-presets",
                                         "--check-build-system",
                                         "--regenerate-during-build",
                                         "--system-information"};
    const char *name = name_of(path);
    if ((strcmp(name, "cmake") != 0 && strcmp(name, "cmake3") != 0) || !start.argv[1] ||
        strcmp(start.argv[1], "--install") == 0 || starts_with(path, "/proc/self/fd/") ||
        value_in(settings, REDIRECT_IN_CMAKE_VARIABLE "="))
        return false;
    for (char *const *word = start.argv + 1; *word; word++)
        for (size_t i = 0; i < sizeof others / sizeof *others; i++)
            if (starts_with(*word, others[i]))
                return false;
    return program_is_runnable(path) && program_can_preload(path);
}

static bool is_redirected(const char *path, struct start start)
{
    return is_compiler(path) || is_cache_before_nvcc(path, start.argv) ||
           is_cmake_configuring(path, start);
}

/* Writes LD_PRELOAD with the other libraries of `given`, and then ours if it is wanted. */
static void write_preload(char *out, const char *given, bool with_ours)
{
    char *const first = stpcpy(out, preload_prefix);
    out = first;
    while (*given) {
        size_t size = strcspn(given, ": ");
        if (size && !(size == strlen(library) && starts_with(given, library)))
            out = mempcpy(stpcpy(out, out == first ? "" : ":"), given, size);
        given += size + (given[size] != '\0');
    }
    *out = '\0';
    if (with_ours)
        (void)stpcpy(stpcpy(out, out == first ? "" : ":"), library);
}

/* Whether `environment` is one that was cleared, and lacks this entry of ours. */
static bool has_lost(char *const *environment, const char *setting)
{
    return !value_in(environment, REDIRECT_WRAPPER_VARIABLE "=") && !value_in(environment, setting);
}

static int start_with_environment(struct start start, bool with_library, starter real,
                                  const void *context)
{
    const char *given = value_in(start.environment, preload_prefix);
    char preload[sizeof preload_prefix + (given ? strlen(given) : 0) + strlen(library) + 1];
    write_preload(preload, given ? given : "", with_library);

    size_t given_count = count_of(start.environment);
    char *environment[given_count + count_of(settings) + 2];
    size_t count = 0;
    for (size_t i = 0; i < given_count; i++)
        if (!starts_with(start.environment[i], preload_prefix))
            environment[count++] = start.environment[i];
    for (char **setting = settings; *setting; setting++)
        if (has_lost(start.environment, *setting))
            environment[count++] = *setting;
    if (strcmp(preload, preload_prefix) != 0)
        environment[count++] = preload;
    environment[count] = NULL;
    start.environment = environment;
    return real(&start, context);
}

int redirect_start(struct start start, bool searches, starter real, const void *context)
{
    if (!wrapper)
        return real(&start, context);
    const char *wrappers_name = name_of(wrapper);
    size_t count = count_of(start.argv);
    char found[PATH_MAX];
    const char *path = searches && !strchr(start.program, '/')
                           ? program_on_path(start.program, found)
                           : start.program;
    if (!path)
        return real(&start, context);
    /* nvcc-safe runs without the library, so that the compilers that it starts are the real ones.
     */
    if (count == 0 || !is_redirected(path, start))
        return start_with_environment(
            start, strcmp(name_of(path), wrappers_name) != 0 && program_can_preload(path), real,
            context);

    /* nvcc-safe REDIRECT_WORD PROGRAM ARGV0 ARGUMENTS... */
    char *argv[count + 4];
    argv[0] = (char *)wrapper;
    argv[1] = REDIRECT_WORD;
    argv[2] = (char *)path;
    memcpy((void *)(argv + 3), (const void *)start.argv, (count + 1) * sizeof *argv);
    return start_with_environment((struct start){wrapper, argv, start.environment}, false, real,
                                  context);
}

static int start_by_system_call(const struct start *start, const void *context)
{
    (void)context;
    return (int)syscall(SYS_execve, start->program, start->argv, start->environment);
}

/*
 * Go's programs and static ones start others without the C library, but pass LD_PRELOAD on. No
 * compiler that went through us has this library, so one that has it starts again, through us.
 * The same goes for nvcc-safe itself, which would otherwise catch the compiler that it runs.
 */
static void start_again_if_missed(char *const *argv)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel passes the address as a number */
    const char *path = (const char *)getauxval(AT_EXECFN);
    const char *preload = getenv("LD_PRELOAD");
    if (!path || !argv || !argv[0] || !preload || !strstr(preload, library))
        return;
    const struct start start = {path, argv, environ};
    const bool is_wrapper = strcmp(name_of(path), name_of(wrapper)) == 0;
    const bool missed =
        is_wrapper ? !argv[1] || strcmp(argv[1], RUN_START_WORD) != 0 : is_redirected(path, start);
    if (missed && program_is_this_process(path))
        (void)redirect_start(start, false, start_by_system_call, NULL);
}

/* glibc gives a constructor the arguments of main(). */
__attribute__((constructor)) static void begin(int argc, char **argv)
{
    (void)argc;
    remember_surroundings();
    if (wrapper)
        start_again_if_missed(argv);
}

static void write_quoted(FILE *script, const char *before, const char *word, const char *after)
{
    (void)fprintf(script, "%s'", before);
    for (; *word; word++)
        (void)(*word == '\'' ? fputs("'\\''", script) : fputc(*word, script));
    (void)fprintf(script, "'%s", after);
}

char *redirect_shell_command(const char *command)
{
    /* Linux's limit for one argument. */
    enum { LONGEST = 128 << 10 };
    const char *given = getenv("LD_PRELOAD");
    if (!wrapper || !command ||
        (given && strstr(given, library) && getenv(REDIRECT_WRAPPER_VARIABLE)))
        return NULL;
    char preload[sizeof preload_prefix + (given ? strlen(given) : 0) + strlen(library) + 1];
    write_preload(preload, given ? given : "", true);

    char *wrapped = NULL;
    size_t size = 0;
    FILE *script = open_memstream(&wrapped, &size);
    if (!script)
        return NULL;
    write_quoted(script, "export ", preload, "");
    for (char **setting = settings; *setting; setting++)
        if (has_lost(environ, *setting))
            write_quoted(script, " ", *setting, "");
    write_quoted(script, "; exec /bin/sh -c ", command, " sh");
    if (fclose(script) == 0 && size < LONGEST)
        return wrapped;
    free(wrapped);
    return NULL;
}

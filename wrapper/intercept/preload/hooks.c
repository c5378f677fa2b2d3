/* The C library's functions that the preloaded library stands in for. See redirect.h. */
#include "wrapper/intercept/preload/redirect.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))

typedef int (*exec_function)(const char *, char *const *, char *const *);
typedef int (*spawn_function)(pid_t *, const char *, const posix_spawn_file_actions_t *,
                              const posix_spawnattr_t *, char *const *, char *const *);

static struct {
    exec_function execve, execvpe;
    spawn_function posix_spawn, posix_spawnp;
    int (*fexecve)(int, char *const *, char *const *);
    int (*execveat)(int, const char *, char *const *, char *const *, int);
    int (*system)(const char *);
    FILE *(*popen)(const char *, const char *);
    int (*eaccess)(const char *, int);
    int (*stat)(const char *, struct stat *);
    int (*xstat)(int, const char *, struct stat *);
} real;

static void find(void *slot, const char *name)
{
    void *function = dlsym(RTLD_NEXT, name);
    memcpy(slot, (const void *)&function, sizeof function);
}

/* Ahead of time, as dlsym is not safe after a fork. Another constructor may need it sooner. */
__attribute__((constructor)) static void find_real_functions(void)
{
    if (real.execve)
        return;
    find((void *)&real.execvpe, "execvpe");
    find((void *)&real.posix_spawn, "posix_spawn");
    find((void *)&real.posix_spawnp, "posix_spawnp");
    find((void *)&real.fexecve, "fexecve");
    find((void *)&real.execveat, "execveat");
    find((void *)&real.system, "system");
    find((void *)&real.popen, "popen");
    find((void *)&real.eaccess, "eaccess");
    find((void *)&real.stat, "stat");
    find((void *)&real.xstat, "__xstat");
    find((void *)&real.execve, "execve");
}

static int start_by_exec(const struct start *start, const void *context)
{
    const exec_function *function = context;
    return (*function)(start->program, start->argv, start->environment);
}

static int exec(const char *program, char *const *argv, char *const *environment, bool searches)
{
    find_real_functions();
    return redirect_start((struct start){program, argv, environment}, searches, start_by_exec,
                          searches ? (const void *)&real.execvpe : (const void *)&real.execve);
}

EXPORTED int execve(const char *path, char *const argv[], char *const envp[])
{
    return exec(path, argv, envp, false);
}

EXPORTED int execv(const char *path, char *const argv[])
{
    return exec(path, argv, environ, false);
}

EXPORTED int execvpe(const char *file, char *const argv[], char *const envp[])
{
    return exec(file, argv, envp, true);
}

EXPORTED int execvp(const char *file, char *const argv[])
{
    return exec(file, argv, environ, true);
}

/* A program that is named by a descriptor: that of its file, or of a folder that `path` is in. */
struct by_descriptor {
    int fd;
    const char *path; /* NULL for fexecve() */
    int flags;
    const char *name; /* the same file, by way of /proc */
};

static int start_by_descriptor(const struct start *start, const void *context)
{
    const struct by_descriptor *file = context;
    if (start->program != file->name)
        return real.execve(start->program, start->argv, start->environment);
    return file->path
               ? real.execveat(file->fd, file->path, start->argv, start->environment, file->flags)
               : real.fexecve(file->fd, start->argv, start->environment);
}

static int exec_by_descriptor(struct by_descriptor file, char *const *argv,
                              char *const *environment)
{
    find_real_functions();
    const char *path = file.path ? file.path : "";
    char name[sizeof "/proc/self/fd/-2147483648/" + strlen(path)];
    (void)snprintf(name, sizeof name, "/proc/self/fd/%d%s%s", file.fd, *path ? "/" : "", path);
    file.name = *path == '/' || file.fd == AT_FDCWD ? path : name;
    return redirect_start((struct start){file.name, argv, environment}, false, start_by_descriptor,
                          &file);
}

EXPORTED int fexecve(int fd, char *const argv[], char *const envp[])
{
    return exec_by_descriptor((struct by_descriptor){.fd = fd}, argv, envp);
}

/* The C library of the build may be older than that of the run, and lack it. */
/* NOLINTNEXTLINE(readability-redundant-declaration) */
EXPORTED int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags);

EXPORTED int execveat(int fd, const char *path, char *const argv[], char *const envp[], int flags)
{
    find_real_functions();
    if (!real.execveat) {
        errno = ENOSYS;
        return -1;
    }
    return exec_by_descriptor((struct by_descriptor){.fd = fd, .path = path, .flags = flags}, argv,
                              envp);
}

EXPORTED int system(const char *command)
{
    find_real_functions();
    char *wrapped = redirect_shell_command(command);
    const int status = real.system(wrapped ? wrapped : command);
    free(wrapped);
    return status;
}

EXPORTED FILE *popen(const char *command, const char *modes)
{
    find_real_functions();
    char *wrapped = redirect_shell_command(command);
    FILE *stream = real.popen(wrapped ? wrapped : command, modes);
    free(wrapped);
    return stream;
}

enum list_form { LIST_PLAIN, LIST_SEARCHES, LIST_HAS_ENVIRONMENT };

static int exec_list(const char *program, const char *first, va_list rest, enum list_form form)
{
    va_list counted;
    size_t count = 1;
    va_copy(counted, rest);
    for (const char *word = first; word; word = va_arg(counted, const char *))
        count++;
    va_end(counted);

    char *argv[count];
    argv[0] = (char *)first;
    for (size_t i = 1; i < count; i++)
        argv[i] = va_arg(rest, char *);
    return exec(program, argv, form == LIST_HAS_ENVIRONMENT ? va_arg(rest, char *const *) : environ,
                form == LIST_SEARCHES);
}

#define EXEC_LIST(name, form)                                                                      \
    EXPORTED int name(const char *program, const char *first, ...)                                 \
    {                                                                                              \
        va_list rest;                                                                              \
        va_start(rest, first);                                                                     \
        int result = exec_list(program, first, rest, form);                                        \
        va_end(rest);                                                                              \
        return result;                                                                             \
    }

EXEC_LIST(execl, LIST_PLAIN)
EXEC_LIST(execlp, LIST_SEARCHES)
EXEC_LIST(execle, LIST_HAS_ENVIRONMENT)

struct spawn {
    spawn_function function;
    pid_t *pid;
    const posix_spawn_file_actions_t *actions;
    const posix_spawnattr_t *attributes;
};

static int start_by_spawn(const struct start *start, const void *context)
{
    const struct spawn *spawn = context;
    return spawn->function(spawn->pid, start->program, spawn->actions, spawn->attributes,
                           start->argv, start->environment);
}

#define SPAWN(name, searches)                                                                      \
    EXPORTED int name(pid_t *pid, const char *program, const posix_spawn_file_actions_t *actions,  \
                      const posix_spawnattr_t *attributes, char *const argv[], char *const envp[]) \
    {                                                                                              \
        find_real_functions();                                                                     \
        struct spawn spawn = {real.name, pid, actions, attributes};                                \
        return redirect_start((struct start){program, argv, envp}, searches, start_by_spawn,       \
                              &spawn);                                                             \
    }

/* NOLINTBEGIN(readability-non-const-parameter): the C library fixes the signatures */
SPAWN(posix_spawn, false)
SPAWN(posix_spawnp, true)
/* NOLINTEND(readability-non-const-parameter) */

/*
 * Before it starts a program, GNU make asks eaccess() and then stat() about it. Only that pair is
 * told that a missing nvcc exists, so $(wildcard) and `test -x` still find the real toolkit.
 */
static const char *vouched_for;

EXPORTED int eaccess(const char *name, int type)
{
    find_real_functions();
    const char *asker = program_invocation_short_name;
    if ((strcmp(asker, "make") == 0 || strcmp(asker, "gmake") == 0) &&
        redirect_missing_nvcc(name)) {
        vouched_for = name;
        return 0;
    }
    return real.eaccess(name, type);
}

static const char *as_vouched(const char *path)
{
    find_real_functions();
    if (!vouched_for || path != vouched_for)
        return path;
    vouched_for = NULL;
    const char *wrapper = redirect_missing_nvcc(path);
    return wrapper ? wrapper : path;
}

/*
 * Programs call the first from glibc 2.33 on, and the second before. One build of ours serves both,
 * and dlsym finds only the one that the C library of the run prefers.
 */
EXPORTED int hook_stat(const char *file, struct stat *buf) __asm__("stat");
EXPORTED int hook_xstat(int version, const char *file, struct stat *buf) __asm__("__xstat");

int hook_stat(const char *file, struct stat *buf)
{
    file = as_vouched(file);
    return real.stat ? real.stat(file, buf) : fstatat(AT_FDCWD, file, buf, 0);
}

int hook_xstat(int version, const char *file, struct stat *buf)
{
    file = as_vouched(file);
    return real.xstat ? real.xstat(version, file, buf) : fstatat(AT_FDCWD, file, buf, 0);
}

/* AddressSanitizer refuses to start after a preloaded library unless that check is turned off. */
EXPORTED const char *asan_defaults(void) __asm__("__asan_default_options");

const char *asan_defaults(void)
{
    return "verify_asan_link_order=0";
}

#include "wrapper/base/process.h"

#include "wrapper/base/file.h"
#include "wrapper/base/posix/channel.h"
#include "wrapper/base/posix/ending.h"
#include "wrapper/base/posix/explain.h"
#include "wrapper/base/posix/proc.h"
#include "wrapper/base/system.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { STATUS_CANNOT_RUN = 126, STATUS_NOT_FOUND = 127, STATUS_SIGNAL_BASE = 128 };

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
static volatile sig_atomic_t interrupted_by;

static void note_signal(int signal_number)
{
    if (signal_number != SIGCHLD)
        interrupted_by = signal_number;
}

/* With no SA_RESTART, so that a blocked read or write returns. */
static void catch_signal(int signal_number)
{
    const struct sigaction action = {.sa_handler = note_signal};
    (void)sigaction(signal_number, &action, NULL);
}

void process_catch_interrupts(void)
{
    for (size_t i = 0; i < COUNT_OF(interrupts); i++) {
        struct sigaction inherited;
        if (sigaction(interrupts[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            catch_signal(interrupts[i]);
    }
}

bool process_interrupted(void)
{
    return interrupted_by != 0;
}

static struct process_end signal_end(int signal_number)
{
    struct process_end end = {
        .ending = ENDED_STOPPED,
        .status = STATUS_SIGNAL_BASE + signal_number,
        .signal = signal_number,
        .description = str_copy(strsignal(signal_number)),
    };
    static const int faults[] = {SIGSEGV, SIGBUS, SIGILL, SIGABRT, SIGFPE, SIGTRAP, SIGSYS};
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        if (signal_number == faults[i])
            end.ending = ENDED_FAULT;
    if (signal_number == SIGKILL)
        end.ending = ENDED_KILLED;
    if (signal_number == SIGXFSZ)
        end.ending = ENDED_FILE_LIMIT;
    return end;
}

struct process_end ending_of_wait_status(int status)
{
    return WIFSIGNALED(status)
               ? signal_end(WTERMSIG(status))
               : (struct process_end){.ending = ENDED_EXIT, .status = WEXITSTATUS(status)};
}

_Noreturn void process_exit_like(const struct process_end *end)
{
    if (end->signal) {
        (void)fflush(NULL);
        /* Only the child's core dump is useful, so we write none. */
        (void)prctl(PR_SET_DUMPABLE, 0);
        (void)signal(end->signal, SIG_DFL);
        (void)raise(end->signal);
    }
    exit(end->status);
}

void process_exit_if_interrupted(void)
{
    if (interrupted_by) {
        const struct process_end end = signal_end(interrupted_by);
        process_exit_like(&end);
    }
}

static const char *program_of(const struct process *process)
{
    return process->program ? process->program : process->argv.at[0];
}

static char **array_of(const struct words *words)
{
    char **array = mem_alloc((words->count + 1) * sizeof *array);
    return words->count ? memcpy(array, words->at, words->count * sizeof *array) : array;
}

static struct process_end not_started(const struct process *process, int error)
{
    const char *program = program_of(process);
    /* libexplain reports this as a missing path. */
    const bool lacks_interpreter = error == ENOENT && file_find_programs(program).count;
    return (struct process_end){
        .ending = ENDED_NOT_STARTED,
        .status = error == ENOENT ? STATUS_NOT_FOUND : STATUS_CANNOT_RUN,
        .description = lacks_interpreter
                           ? str_format("%s exists, but the interpreter that it names (in its #! "
                                        "line or ELF header) does not",
                                        program)
                           : explain_failed_exec(error, program, array_of(&process->argv)),
    };
}

static bool is_set_by(const struct words *settings, size_t first, const char *variable)
{
    const size_t name = strcspn(variable, "=");
    for (size_t i = first; i < settings->count; i++)
        if (strncmp(settings->at[i], variable, name) == 0 && strchr("=", settings->at[i][name]))
            return true;
    return false;
}

/* Made ahead, since a child that shares our memory may allocate none. */
struct start {
    const char *program;
    const char *folder;
    char **argv;
    char **environment;
};

static struct start start_of(const struct process *process)
{
    const struct words *settings = &process->environment;
    struct words variables = {0};
    for (char **variable = environ; variable && *variable; variable++)
        if (!is_set_by(settings, 0, *variable))
            words_add(&variables, *variable);
    for (size_t i = 0; i < settings->count; i++)
        if (strchr(settings->at[i], '=') && !is_set_by(settings, i + 1, settings->at[i]))
            words_add(&variables, settings->at[i]);
    return (struct start){program_of(process), process->folder, array_of(&process->argv),
                          array_of(&variables)};
}

/* Returns errno. The program is looked for on its own PATH, so `environ` is left changed. */
static int become(const struct start *start)
{
    environ = start->environment;
    if (!start->folder || chdir(start->folder) == 0)
        (void)execvp(start->program, start->argv);
    return errno;
}

struct process_end process_replace(const struct process *process)
{
    (void)fflush(NULL);
    const struct start start = start_of(process);
    char **const ours = environ;
    const int error = become(&start);
    environ = ours;
    return not_started(process, error);
}

static _Noreturn void be_child(const struct start *start, const struct channels *channels,
                               const sigset_t *mask, volatile int *error)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (channels->child[fd] >= 0)
            (void)dup2(channels->child[fd], fd);
    (void)sigprocmask(SIG_SETMASK, mask, NULL);
    *error = become(start);
    _exit(STATUS_NOT_FOUND);
}

/*
 * Returns the child, or -1 with errno set. vfork avoids copying our pages for each stage, and
 * unlike posix_spawn it lets execvp run a script that has no #! line.
 */
static pid_t spawn(const struct process *process, const struct channels *channels,
                   const sigset_t *mask)
{
    if (process->input && channels->child[STDIN_FILENO] < 0)
        return -1;
    const struct start start = start_of(process);
    char **const ours = environ;
    volatile int error = 0;
    /* NOLINTBEGIN(clang-analyzer-security.insecureAPI.vfork, clang-analyzer-unix.Vfork) */
    const pid_t child = vfork();
    if (child == 0)
        be_child(&start, channels, mask, &error);
    /* NOLINTEND(clang-analyzer-security.insecureAPI.vfork, clang-analyzer-unix.Vfork) */
    environ = ours;
    if (!error)
        return child;
    (void)waitpid(child, NULL, 0);
    errno = error;
    return -1;
}

static struct timespec pause_before(const struct process *process, int64_t next_watch)
{
    int64_t pause_us = process->timeout_ms ? 100000 : 1100000;
    const int64_t left_us = next_watch - system_clock_us();
    if (process->watch_ms && left_us < pause_us)
        pause_us = left_us > 0 ? left_us : 0;
    return (struct timespec){.tv_sec = pause_us / 1000000, .tv_nsec = pause_us % 1000000 * 1000};
}

/* The child's end, not the end of its streams, is what counts: a daemon may keep those open. */
static struct process_end await(pid_t child, const struct process *process,
                                struct channels *channels, struct output *output,
                                const sigset_t *mask)
{
    const int64_t deadline = system_clock_us() + (int64_t)process->timeout_ms * 1000;
    int64_t overdue = system_clock_us() + (int64_t)process->patience_ms * 1000;
    int64_t next_watch = system_clock_us() + (int64_t)process->watch_ms * 1000;
    sigset_t waiting = *mask;
    (void)sigdelset(&waiting, SIGCHLD);
    struct rusage usage = {0};
    int status = 0;
    bool late = false;
    while (wait4(child, &status, WNOHANG, &usage) == 0) {
        late = process->timeout_ms && system_clock_us() > deadline;
        if (process->watch_ms && !late && system_clock_us() >= next_watch) {
            const int pause_ms = process->watch(process->context);
            next_watch = system_clock_us() + (int64_t)pause_ms * 1000;
            late = !pause_ms;
        }
        if (interrupted_by || late) {
            proc_end_descendants();
            (void)kill(child, SIGKILL);
            (void)wait4(child, &status, 0, &usage);
            break;
        }
        struct pollfd ends[STREAM_COUNT] = {{channels->ours[STREAM_OUT], POLLIN, 0},
                                            {channels->ours[STREAM_ERR], POLLIN, 0}};
        const struct timespec tick = pause_before(process, next_watch);
        const bool ticks = process->timeout_ms || process->patience_ms || process->watch_ms;
        (void)ppoll(ends, STREAM_COUNT, ticks ? &tick : NULL, &waiting);
        (void)channels_pump(channels, process, output);
        if (process->patience_ms && system_clock_us() > overdue) {
            process->when_overdue(process->context);
            overdue = system_clock_us() + 1000000;
        }
    }

    /* A signal sent to our whole group may end the child before it is delivered to us. */
    (void)sigprocmask(SIG_SETMASK, mask, NULL);
    /* The children of a child that died would go on writing the files that a retry writes. */
    if (WIFSIGNALED(status) || interrupted_by)
        proc_end_descendants();
    while (channels_pump(channels, process, output))
        continue;

    struct process_end end = ending_of_wait_status(status);
    if (interrupted_by || late)
        end = signal_end(late ? SIGTERM : interrupted_by);
    end.peak_kb = usage.ru_maxrss;
    end.pid = child;
    return end;
}

struct process_end process_run(const struct process *process, struct output *output)
{
    if (interrupted_by)
        return signal_end(interrupted_by);
    (void)fflush(NULL);
    /* Orphans become our children, so that they can still be found and ended. */
    (void)prctl(PR_SET_CHILD_SUBREAPER, 1);
    catch_signal(SIGCHLD);

    /* Blocked except inside ppoll, so that none can arrive between a check and the wait. */
    sigset_t blocked;
    sigset_t mask;
    (void)sigemptyset(&blocked);
    (void)sigaddset(&blocked, SIGCHLD);
    for (size_t i = 0; i < COUNT_OF(interrupts); i++)
        (void)sigaddset(&blocked, interrupts[i]);
    (void)sigprocmask(SIG_BLOCK, &blocked, &mask);

    struct channels channels = channels_open(process, output);
    const pid_t child = spawn(process, &channels, &mask);
    const int error = errno;
    channels_close_child_ends(&channels);
    const struct process_end end =
        child < 0 ? not_started(process, error) : await(child, process, &channels, output, &mask);
    channels_close(&channels);
    (void)sigprocmask(SIG_SETMASK, &mask, NULL);
    (void)signal(SIGCHLD, SIG_DFL);
    return end;
}

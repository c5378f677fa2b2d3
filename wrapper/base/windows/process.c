#include "wrapper/base/process.h"

#include "wrapper/base/command_line.h"
#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/system.h"
#include "wrapper/base/windows/channel.h"
#include "wrapper/base/windows/job.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

enum { EXIT_CANNOT_RUN = 126, EXIT_NOT_FOUND = 127 };

static atomic_bool interrupted;

/* Runs in a thread of its own. */
static BOOL WINAPI note_interrupt(DWORD event)
{
    enum { CLEAN_UP_MS = 4000 };
    interrupted = true;
    /* When the console closes, we are ended as soon as this returns. */
    if (event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT)
        Sleep(CLEAN_UP_MS);
    return TRUE;
}

void process_catch_interrupts(void)
{
    (void)SetConsoleCtrlHandler(note_interrupt, TRUE);
}

bool process_interrupted(void)
{
    return interrupted;
}

/* A process that dies of an exception has its code as the exit status. */
static struct process_end end_of(DWORD status)
{
    static const struct {
        DWORD status;
        enum ending ending;
        const char *name;
    } deaths[] = {
        {0x80000003, ENDED_FAULT, "breakpoint"},
        {0xC0000005, ENDED_FAULT, "access violation"},
        {0xC0000006, ENDED_FAULT, "in-page error"},
        {0xC0000017, ENDED_KILLED, "no memory"},
        {0xC000001D, ENDED_FAULT, "illegal instruction"},
        {0xC0000094, ENDED_FAULT, "division by zero"},
        {0xC0000096, ENDED_FAULT, "privileged instruction"},
        {0xC00000FD, ENDED_FAULT, "stack overflow"},
        {0xC000012D, ENDED_KILLED, "commit limit reached"},
        {0xC000013A, ENDED_STOPPED, "interrupted"},
        {0xC0000374, ENDED_FAULT, "heap corruption"},
        {0xC0000409, ENDED_FAULT, "abort or stack buffer overrun"},
        {0xE06D7363, ENDED_FAULT, "uncaught C++ exception"},
    };
    struct process_end end = {.ending = ENDED_EXIT, .status = (int)status};
    for (size_t i = 0; i < COUNT_OF(deaths); i++) {
        if (deaths[i].status == status) {
            end.ending = deaths[i].ending;
            end.description = str_format("%s, status 0x%08lX", deaths[i].name, status);
        }
    }
    return end;
}

_Noreturn void process_exit_like(const struct process_end *end)
{
    exit(end->status);
}

void process_exit_if_interrupted(void)
{
    if (interrupted)
        exit((int)STATUS_CONTROL_C_EXIT);
}

static struct process_end not_started(int status, const char *program, const char *why)
{
    return (struct process_end){.ending = ENDED_NOT_STARTED,
                                .status = status,
                                .description = str_format("%s: %s", program, why)};
}

struct start {
    const char *program;
    const char *line; /* NULL if the arguments cannot be carried */
};

/* Only cmd.exe can run a batch file, and no quoting keeps it from acting on some characters. */
static struct start start_of_batch(const char *program, const struct words *arguments)
{
    const char *root = system_env("SystemRoot");
    struct start start = {.program = path_join(root ? root : "C:/Windows", "System32/cmd.exe")};
    struct words words = WORDS(str_replace(program, "/", "\\"));
    words_extend(&words, arguments);
    LIST_EACH (const char *, word, &words) {
        if (strpbrk(*word, "\"%\r\n"))
            return start;
        if (!**word || strpbrk(*word, " \t&|<>()^,;="))
            *word = str_format("\"%s\"", *word);
    }
    start.line = str_format("cmd.exe /d /v:off /s /c \"%s\"", words_join(&words, " "));
    return start;
}

static struct start start_of(const struct process *process, const char *program)
{
    struct words arguments = words_from(&process->argv, 1);
    /* Each by itself, as one from an options file may be in the ANSI code page. */
    LIST_EACH (const char *, word, &arguments)
        *word = from_wide(to_wide(*word));
    if (str_among(str_lower(path_extension(program)), ".cmd .bat"))
        return start_of_batch(program, &arguments);
    /* In a program's name a backslash protects nothing, and no file's name has a quote. */
    const char *name = str_replace(process->argv.at[0], "/", "\\");
    return (struct start){program, str_format("\"%s\" %s", name, command_line_join(&arguments))};
}

/* Returns the settings that undo these. */
static struct words change_environment(const struct words *settings)
{
    struct words undo = words_from(settings, 0);
    for (size_t i = 0; i < settings->count; i++) {
        const char *setting = settings->at[i];
        const size_t size = strcspn(setting, "=");
        const char *name = str_slice(setting, size);
        const char *old = win32_variable(name);
        undo.at[settings->count - 1 - i] = old ? str_format("%s=%s", name, old) : name;
        system_set_env(name, setting[size] ? setting + size + 1 : NULL);
    }
    return undo;
}

/* The child is suspended, so that it can start no other before it is in its job. */
static bool spawn(const struct process *process, const struct start *start,
                  const struct channels *channels, PROCESS_INFORMATION *child)
{
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = channels->input,
                            .hStdOutput = channels->child[STREAM_OUT],
                            .hStdError = channels->child[STREAM_ERR]};
    if (process->input && !channels->input)
        return false;
    const struct words undo = change_environment(&process->environment);
    const bool started = win32_check(CreateProcessW(
        to_wide_path(start->program), to_wide(start->line), NULL, NULL, TRUE, CREATE_SUSPENDED,
        NULL, process->folder ? to_wide_path(process->folder) : NULL, &startup, child));
    (void)change_environment(&undo);
    return started;
}

/* The child's end, not the end of its streams, is what counts: a server may keep those open. */
static struct process_end await(const PROCESS_INFORMATION *child, const struct process *process,
                                struct channels *channels, struct output *output)
{
    enum { POLL_MS = 15 };
    const int64_t deadline = system_clock_us() + (int64_t)process->timeout_ms * 1000;
    HANDLE job = job_around(child->hProcess);
    (void)ResumeThread(child->hThread);
    int64_t overdue_at = system_clock_us() + (int64_t)process->patience_ms * 1000;
    bool stopped = false;
    while (!stopped) {
        const DWORD pause_ms = channels_pump(channels, process, output) ? 0 : POLL_MS;
        if (WaitForSingleObject(child->hProcess, pause_ms) != WAIT_TIMEOUT)
            break;
        const int64_t now = system_clock_us();
        if (process->patience_ms && now > overdue_at) {
            process->when_overdue(process->context);
            overdue_at = now + 1000000;
        }
        stopped = interrupted || (process->timeout_ms && now > deadline);
    }

    DWORD status = STATUS_CONTROL_C_EXIT;
    if (!stopped && !interrupted)
        (void)GetExitCodeProcess(child->hProcess, &status);
    struct process_end end = end_of(status);
    /* The children of a child that died would go on writing the files that a retry writes. */
    if (end.ending != ENDED_EXIT) {
        job_end_members(job, STATUS_CONTROL_C_EXIT);
        (void)TerminateProcess(child->hProcess, STATUS_CONTROL_C_EXIT);
    }
    while (channels_pump(channels, process, output))
        continue;
    end.peak_kb = job_peak_kb(job);
    end.pid = child->dwProcessId;
    job_dissolve(&job);
    return end;
}

struct process_end process_run(const struct process *process, struct output *output)
{
    if (interrupted)
        return end_of(STATUS_CONTROL_C_EXIT);
    const char *name = process->program ? process->program : process->argv.at[0];
    const bool in_folder = process->folder && path_has_folder(name);
    const struct words found =
        file_find_programs(in_folder ? path_join(process->folder, name) : name);
    if (!found.count)
        return not_started(EXIT_NOT_FOUND, name, "there is no such program");
    const struct start start = start_of(process, from_wide_path(to_wide_path(found.at[0])));
    if (!start.line)
        return not_started(EXIT_CANNOT_RUN, name,
                           "it is a batch file, and cmd.exe would act on a quote, a % or a line "
                           "break in its command; name the .exe that it runs");

    (void)fflush(NULL);
    struct channels channels = channels_open(process, output);
    PROCESS_INFORMATION child = {0};
    const bool started = spawn(process, &start, &channels, &child);
    channels_close_child_ends(&channels);
    const struct process_end end = started ? await(&child, process, &channels, output)
                                           : not_started(EXIT_CANNOT_RUN, name, file_error());
    channels_close(&channels);
    win32_close(&child.hThread);
    win32_close(&child.hProcess);
    return end;
}

/* Windows has no exec. The nearest thing is to wait, and to end as the child did. */
struct process_end process_replace(const struct process *process)
{
    struct process in_our_place = *process;
    in_our_place.streams = STREAMS_INHERITED;
    process_catch_interrupts();
    const struct process_end end = process_run(&in_our_place, NULL);
    if (end.ending != ENDED_NOT_STARTED)
        process_exit_like(&end);
    return end;
}

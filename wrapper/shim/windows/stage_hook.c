/*
 * stage-hook.exe, which nvcc.exe takes for the shell. nvcc runs every stage with system(), which
 * starts `%COMSPEC% /c COMMAND`. This hands the command to the real shell, with the shim in front
 * of it. Any other call, as from a batch file that nvcc runs, goes to the real shell as it came.
 *
 * It needs no file beside it, as it may run from a copy.
 */
#include "wrapper/config/hook_variables.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <wchar.h>
#include <winternl.h>

enum { TEXT_ROOM = 32768, SHELL_LINE_LIMIT = 8191, CANNOT_RUN = 126 };

/* All zeros is the empty string. */
struct wide {
    wchar_t text[TEXT_ROOM];
};

static bool read_variable(const wchar_t *name, struct wide *value)
{
    const DWORD size = GetEnvironmentVariableW(name, value->text, TEXT_ROOM);
    return size && size < TEXT_ROOM;
}

/* What follows the first word, in which quotes group and vanish. */
static const wchar_t *read_word(const wchar_t *line, struct wide *word)
{
    size_t size = 0;
    for (bool quoted = false; *line && (quoted || *line != L' '); line++) {
        if (*line == L'"')
            quoted = !quoted;
        else
            word->text[size++] = *line;
    }
    word->text[size] = L'\0';
    return line;
}

/* system() writes the shell's name without quotes, even if it has spaces. */
static const wchar_t *own_arguments(void)
{
    static struct wide name;
    const wchar_t *line = GetCommandLineW();
    if (read_variable(L"COMSPEC", &name) && _wcsnicmp(line, name.text, wcslen(name.text)) == 0)
        return line + wcslen(name.text);
    return read_word(line, &name);
}

static bool is_file(const wchar_t *path)
{
    const DWORD attributes = GetFileAttributesW(path);
    return attributes != INVALID_FILE_ATTRIBUTES && !(attributes & FILE_ATTRIBUTE_DIRECTORY);
}

/* The parent's process number if it is a toolkit's nvcc, and otherwise 0. */
static DWORD driver_pid(void)
{
    static const wchar_t profile[] = L"nvcc.profile";
    static struct wide path;
    PROCESS_BASIC_INFORMATION basics;
    if (NtQueryInformationProcess(GetCurrentProcess(), ProcessBasicInformation, &basics,
                                  sizeof basics, NULL))
        return 0;
    const DWORD pid = (DWORD)basics.InheritedFromUniqueProcessId;
    HANDLE parent = OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, FALSE, pid);
    DWORD size = TEXT_ROOM - sizeof profile;
    wchar_t *folder_end = parent && QueryFullProcessImageNameW(parent, 0, path.text, &size)
                              ? wcsrchr(path.text, L'\\')
                              : NULL;
    if (!folder_end || _wcsnicmp(folder_end + 1, L"nvcc", 4) != 0)
        return 0;
    memcpy(folder_end + 1, profile, sizeof profile);
    return is_file(path.text) ? pid : 0;
}

/* Writes the journal's line for this nvcc, unless an earlier stage has. */
static bool announce_driver(DWORD pid)
{
    static struct wide path;
    if (!read_variable(L"" JOURNAL_VARIABLE, &path))
        return false;
    HANDLE journal = CreateFileW(path.text, GENERIC_READ | FILE_APPEND_DATA,
                                 FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                 OPEN_EXISTING, 0, NULL);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): the system's own constant */
    if (journal == INVALID_HANDLE_VALUE)
        return false;
    static char start[1 << 16];
    char line[64];
    DWORD size = 0;
    (void)snprintf(line, sizeof line, "driver\t%lu\t0\n", pid);
    const bool is_there =
        ReadFile(journal, start, sizeof start - 1, &size, NULL) && strstr(start, line);
    const bool well = is_there || WriteFile(journal, line, (DWORD)strlen(line), &size, NULL);
    (void)CloseHandle(journal);
    return well;
}

/* False for a command of the shell's own, and for a batch file. */
static bool find_program(const struct wide *word, struct wide *program)
{
    static struct wide name;
    static struct wide folders;
    const DWORD expanded = ExpandEnvironmentStringsW(word->text, name.text, TEXT_ROOM);
    if (!expanded || expanded > TEXT_ROOM)
        return false;
    const bool has_folder = wcspbrk(name.text, L"/\\") != NULL;
    if (!has_folder && !read_variable(L"PATH", &folders))
        return false;
    /* The shell ignores the quotes that PATH may have. */
    size_t kept = 0;
    for (const wchar_t *c = folders.text; *c; c++)
        if (*c != L'"')
            folders.text[kept++] = *c;
    folders.text[kept] = L'\0';
    const DWORD size = SearchPathW(has_folder ? L"." : folders.text, name.text, L".exe", TEXT_ROOM,
                                   program->text, NULL);
    return size > 4 && size < TEXT_ROOM && _wcsicmp(program->text + size - 4, L".exe") == 0 &&
           is_file(program->text);
}

/*
 * nvcc puts one more pair of quotes round a command that starts with a quoted program and has more
 * quotes, since the shell takes off the first and the last.
 */
static void take_off_outer_quotes(const wchar_t *command, struct wide *plain)
{
    const bool is_wrapped = command[0] == L'"' && command[1] == L'"';
    const wchar_t *last = is_wrapped ? wcsrchr(command, L'"') : NULL;
    size_t size = 0;
    for (const wchar_t *c = command + is_wrapped; *c; c++)
        if (c != last)
            plain->text[size++] = *c;
    plain->text[size] = L'\0';
}

/* The shell expands the two variables, so no path is ever read as shell code. */
static bool put_shim_in_front(const wchar_t *command, struct wide *arguments)
{
    static struct wide plain;
    static struct wide word;
    static struct wide program;
    static struct wide shim;
    take_off_outer_quotes(command, &plain);
    const wchar_t *rest = read_word(plain.text, &word);
    if (!read_variable(L"" SHIM_VARIABLE, &shim) || !find_program(&word, &program))
        return false;
    (void)_snwprintf(arguments->text, TEXT_ROOM - 1,
                     L" /c \"\"%%" SHIM_VARIABLE "%%\" \"%%" TOOL_VARIABLE "%%\"%ls\"", rest);
    const size_t size = wcslen(arguments->text) + wcslen(shim.text) + wcslen(program.text);
    return size < SHELL_LINE_LIMIT && SetEnvironmentVariableW(L"" TOOL_VARIABLE, program.text);
}

/* Ctrl-C reaches the stage too, whose end we wait for. */
static BOOL WINAPI ignore_interrupt(DWORD event)
{
    return event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
}

static int run_shell(const wchar_t *shell, const wchar_t *arguments)
{
    static struct wide line;
    (void)_snwprintf(line.text, TEXT_ROOM - 1, L"\"%ls\"%ls", shell, arguments);
    STARTUPINFOW startup = {.cb = sizeof startup,
                            .dwFlags = STARTF_USESTDHANDLES,
                            .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
                            .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
                            .hStdError = GetStdHandle(STD_ERROR_HANDLE)};
    PROCESS_INFORMATION child;
    (void)SetConsoleCtrlHandler(ignore_interrupt, TRUE);
    if (!CreateProcessW(NULL, line.text, NULL, NULL, TRUE, 0, NULL, NULL, &startup, &child)) {
        (void)fprintf(stderr, "nvcc-safe: error: cannot start the shell: Windows error %lu\n",
                      GetLastError());
        return CANNOT_RUN;
    }
    DWORD status = CANNOT_RUN;
    (void)WaitForSingleObject(child.hProcess, INFINITE);
    (void)GetExitCodeProcess(child.hProcess, &status);
    return (int)status;
}

int main(void)
{
    static struct wide shell;
    static struct wide shimmed;
    if (!read_variable(L"" SHELL_VARIABLE, &shell)) {
        (void)fputs("nvcc-safe: error: stage-hook.exe is run by nvcc, not by hand\n", stderr);
        return 2;
    }
    const wchar_t *arguments = own_arguments();
    const DWORD driver = wcsncmp(arguments, L" /c ", 4) == 0 ? driver_pid() : 0;
    if (!driver || !announce_driver(driver) || !put_shim_in_front(arguments + 4, &shimmed))
        return run_shell(shell.text, arguments);
    /* The stage and the user's program get the shell that they would have had. */
    (void)SetEnvironmentVariableW(L"COMSPEC", shell.text);
    return run_shell(shell.text, shimmed.text);
}

/*
 * Stands in for nvcc.exe where the real one cannot be made to crash, hang, speak another language
 * or be another release. It prints on stdout, as the real one does. It also records its arguments
 * in Unicode, which the real one would narrow. It shares no code with nvcc-safe, and leaves the
 * splitting of its command line to the C runtime, so it is a fair witness.
 *
 * Compile number N writes these files in the working directory:
 *   args.N     its arguments, each with a NUL after it
 *   options.N  the options files that it was given
 *   env.N      the variables CL and _CL_
 * Then it does what the first line of do.N says, or else of do, or else it succeeds:
 *   fail       prints the rest of that file, and exits with 2
 *   warn       prints the rest of that file, and succeeds
 *   fault, overflow, abort   dies of that exception, after it has begun its output file
 *   hang       starts a child, and both sleep
 *   orphan     starts a sleeping child, and then faults
 *   serve      starts a sleeping child, and succeeds
 *   copy       copies stdin to stdout
 */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <process.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put(FILE *stream, const wchar_t *text, char end)
{
    static char bytes[1 << 17];
    (void)WideCharToMultiByte(CP_UTF8, 0, text, -1, bytes, sizeof bytes, NULL, NULL);
    (void)fprintf(stream, "%s%c", bytes, end);
}

static void copy(FILE *from, FILE *to)
{
    char buffer[4096];
    for (size_t size; from && (size = fread(buffer, 1, sizeof buffer, from));)
        (void)fwrite(buffer, 1, size, to);
}

static FILE *open_numbered(const char *stem, int number, const char *mode)
{
    char name[64];
    (void)snprintf(name, sizeof name, "%s.%d", stem, number);
    return fopen(name, mode);
}

static int index_of(wchar_t **argv, const wchar_t *word)
{
    for (int i = 1; argv[i]; i++)
        if (wcscmp(argv[i], word) == 0)
            return i;
    return 0;
}

static bool answer_question(wchar_t **argv)
{
    const char *release = getenv("STAND_IN_RELEASE");
    if (index_of(argv, L"--echo")) {
        for (int i = 2; argv[i]; i++)
            put(stdout, argv[i], '\0');
    } else if (index_of(argv, L"--sleep")) {
        Sleep(120000);
    } else if (index_of(argv, L"--version")) {
        (void)printf("A stand-in for nvcc\r\nIt plays release %s, on Windows\r\n",
                     release ? release : "13.0");
    } else if (index_of(argv, L"--help")) {
        (void)printf("--machine {64} (-m)\r\n--m64 (-m64)\r\n--device-debug (-G)\r\n"
                     "--forward-unknown-opts (-forward-unknown-opts)\r\n"
                     "--use-local-env (-use-local-env)\r\n--keep-dir <folder> (-keep-dir)\r\n");
    } else if (index_of(argv, L"--list-gpu-code")) {
        (void)printf("sm_75\r\nsm_80\r\nsm_86\r\nsm_89\r\nsm_90\r\nsm_120\r\n");
    } else if (index_of(argv, L"--dryrun")) {
        (void)printf("#$ INCLUDES=\"-IC:\\toolkit\\bin/../include\"\r\n"
                     "#$ LIBRARIES=  \"/LIBPATH:C:\\toolkit\\bin/../lib/x64\"\r\n"
                     "#$ cl.exe -D__CUDA_ARCH__=750 -E probe.cu\r\n");
    } else if (index_of(argv, L"-E")) {
        (void)printf("preprocessed text\r\n");
    } else {
        return false;
    }
    return true;
}

static int record(wchar_t **argv)
{
    int number = 1;
    for (FILE *taken; (taken = open_numbered("args", number, "rb")); number++)
        (void)fclose(taken);
    FILE *args = open_numbered("args", number, "wb");
    FILE *options = open_numbered("options", number, "wb");
    FILE *env = open_numbered("env", number, "wb");
    if (!args || !options || !env)
        exit(99);
    for (int i = 1; argv[i]; i++) {
        put(args, argv[i], '\0');
        FILE *file = wcscmp(argv[i - 1], L"-optf") == 0 ? _wfopen(argv[i], L"rb") : NULL;
        copy(file, options);
        if (file)
            (void)fclose(file);
    }
    put(env, _wgetenv(L"CL") ? _wgetenv(L"CL") : L"", '\n');
    put(env, _wgetenv(L"_CL_") ? _wgetenv(L"_CL_") : L"", '\n');
    (void)fclose(args);
    (void)fclose(options);
    (void)fclose(env);
    return number;
}

/* The tests find it among the processes by the mark in its arguments. */
static void start_sleeper(void)
{
    wchar_t self[MAX_PATH];
    (void)GetModuleFileNameW(NULL, self, MAX_PATH);
    if (_wspawnl(_P_NOWAIT, self, L"child", L"--sleep", _wgetenv(L"STAND_IN_MARK"), NULL) < 0)
        exit(99);
}

static void misbehave(const char *verb)
{
    if (strstr("hang orphan serve", verb))
        start_sleeper();
    if (strcmp(verb, "hang") == 0)
        Sleep(120000);
    if (strstr("fault orphan", verb))
        *(volatile char *)VirtualAlloc(NULL, 1, MEM_RESERVE, PAGE_NOACCESS) = 1;
    /* Raised, since Wine takes a stack that really runs out for a clean exit. */
    if (strcmp(verb, "overflow") == 0)
        RaiseException(STATUS_STACK_OVERFLOW, EXCEPTION_NONCONTINUABLE, 0, NULL);
    if (strcmp(verb, "abort") == 0)
        RaiseException(STATUS_STACK_BUFFER_OVERRUN, EXCEPTION_NONCONTINUABLE, 0, NULL);
}

int wmain(int argc, wchar_t **argv);

int wmain(int argc, wchar_t **argv)
{
    (void)argc;
    for (int fd = 0; fd < 3; fd++)
        (void)_setmode(fd, _O_BINARY);
    if (answer_question(argv))
        return 0;

    FILE *orders = open_numbered("do", record(argv), "rb");
    if (!orders)
        orders = fopen("do", "rb");
    char verb[32] = "succeed";
    if (orders && fgets(verb, sizeof verb, orders))
        verb[strcspn(verb, "\n")] = '\0';
    copy(orders, stdout);
    if (strcmp(verb, "fail") == 0)
        return 2;
    if (strcmp(verb, "copy") == 0)
        copy(stdin, stdout);

    const int named = index_of(argv, L"-o");
    FILE *output = named && argv[named + 1] ? _wfopen(argv[named + 1], L"wb") : NULL;
    if (output) {
        (void)fputs("an object\n", output);
        (void)fclose(output);
    }
    (void)fflush(NULL);
    misbehave(verb);
    return 0;
}

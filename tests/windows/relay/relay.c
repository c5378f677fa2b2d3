/*
 * Takes the place of a Windows tool that the tests cannot have, such as cl.exe. It has Wine run
 * relay.py on Linux, and passes on what that printed and its status.
 */
#define WIN32_LEAN_AND_MEAN
#include <windows.h>

#include <fcntl.h>
#include <io.h>
#include <stdio.h>
#include <stdlib.h>

typedef LONG(WINAPI *unix_spawn)(char *const argv[], int wait);

enum { MOST_WORDS = 4096, CANNOT_RELAY = 99 };

static char *utf8(const wchar_t *text)
{
    const int size = WideCharToMultiByte(CP_UTF8, 0, text ? text : L"", -1, NULL, 0, NULL, NULL);
    char *bytes = malloc((size_t)size);
    if (!bytes)
        exit(CANNOT_RELAY);
    (void)WideCharToMultiByte(CP_UTF8, 0, text ? text : L"", -1, bytes, size, NULL, NULL);
    return bytes;
}

/* Wine's pipes are not Linux's, so each stream goes by way of a file. */
static void pass_on(const wchar_t *path, FILE *stream)
{
    FILE *file = _wfopen(path, L"rb");
    char buffer[1 << 14];
    (void)_setmode(_fileno(stream), _O_BINARY);
    for (size_t size; file && (size = fread(buffer, 1, sizeof buffer, file));)
        (void)fwrite(buffer, 1, size, stream);
    if (file)
        (void)fclose(file);
    (void)DeleteFileW(path);
}

int wmain(int argc, wchar_t **argv);

int wmain(int argc, wchar_t **argv)
{
    wchar_t self[MAX_PATH];
    wchar_t here[MAX_PATH];
    wchar_t temporary[MAX_PATH];
    wchar_t out[MAX_PATH];
    wchar_t err[MAX_PATH];
    const unix_spawn spawn = (unix_spawn)(void (*)(void))GetProcAddress(
        GetModuleHandleW(L"ntdll.dll"), "__wine_unix_spawnvp");
    if (!spawn || argc > MOST_WORDS / 2 || !GetModuleFileNameW(NULL, self, MAX_PATH) ||
        !GetCurrentDirectoryW(MAX_PATH, here) || !GetTempPathW(MAX_PATH, temporary) ||
        !GetTempFileNameW(temporary, L"out", 0, out) ||
        !GetTempFileNameW(temporary, L"err", 0, err))
        return CANNOT_RELAY;

    static char *words[MOST_WORDS] = {"/usr/bin/python3", "-IS"};
    size_t count = 2;
    const wchar_t *const context[] = {
        _wgetenv(L"RELAY_SCRIPT"), self, here, out, err, _wgetenv(L"CL"), _wgetenv(L"_CL_")};
    for (size_t i = 0; i < sizeof context / sizeof *context; i++)
        words[count++] = utf8(context[i]);
    for (int i = 1; i < argc; i++)
        words[count++] = utf8(argv[i]);
    const LONG status = spawn(words, TRUE);
    pass_on(err, stderr);
    pass_on(out, stdout);
    /* Linux has no room for the status of an exception. */
    return status == 139 ? (int)STATUS_ACCESS_VIOLATION : (int)status;
}

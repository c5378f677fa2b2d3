#include "wrapper/base/system.h"

#include "wrapper/base/file.h"
#include "wrapper/base/path.h"
#include "wrapper/base/posix/proc.h"

#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

const struct platform platform = {
    .folder_separators = "/",
    .list_separator = ":",
    .program_suffix = "",
    .object_suffix = ".o",
    .script_suffix = ".sh",
    .null_device = "/dev/null",
    .temporary_variable = "TMPDIR",
    .host_compiler = "gcc",
    .nvml_library = "libnvidia-ml.so.1",
    .command_limit = 120000,
};

static void do_nothing(int signal_number)
{
    (void)signal_number;
}

struct words system_start(int argc, char **argv)
{
    /* A file size limit makes our own writes fail, not kill us. exec resets a handler. */
    if (signal(SIGXFSZ, do_nothing) == SIG_IGN)
        (void)signal(SIGXFSZ, SIG_IGN);
    /* A closed standard stream must not be taken by a file of ours. Children still find it closed.
     */
    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        if (fcntl(fd, F_GETFD) < 0)
            (void)open("/dev/null", O_RDWR | O_CLOEXEC);
    return argc > 0 ? words_of((const char *const *)argv) : WORDS("nvcc-safe");
}

const char *system_env(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

struct words system_environment(void)
{
    return environ ? words_of((const char *const *)environ) : (struct words){0};
}

void system_set_env(const char *name, const char *value)
{
    (void)(value ? setenv(name, value, 1) : unsetenv(name));
}

static int64_t read_clock(clockid_t clock)
{
    struct timespec now = {0};
    (void)clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000 + now.tv_nsec / 1000;
}

int64_t system_time_us(void)
{
    return read_clock(CLOCK_REALTIME);
}

int64_t system_clock_us(void)
{
    return read_clock(CLOCK_MONOTONIC);
}

void system_sleep_ms(int milliseconds)
{
    const struct timespec span = {milliseconds / 1000, (long)(milliseconds % 1000) * 1000000};
    (void)nanosleep(&span, NULL);
}

const char *system_local_time(int64_t seconds)
{
    const time_t moment = (time_t)seconds;
    struct tm parts;
    char buffer[64];
    const bool known =
        localtime_r(&moment, &parts) && strftime(buffer, sizeof buffer, "%F %T", &parts);
    return known ? str_copy(buffer) : "?";
}

const char *system_self(void)
{
    return file_read_link("/proc/self/exe");
}

const char *system_cwd(void)
{
    char buffer[PATH_MAX];
    return getcwd(buffer, sizeof buffer) ? str_copy(buffer) : ".";
}

const char *system_host_name(void)
{
    char buffer[HOST_NAME_MAX + 1] = "";
    (void)gethostname(buffer, sizeof buffer - 1);
    return str_copy(buffer);
}

int64_t system_pid(void)
{
    return getpid();
}

bool system_is_terminal(FILE *stream)
{
    return isatty(fileno(stream));
}

void system_print(FILE *stream, const char *text)
{
    (void)fputs(text, stream);
}

bool system_read_stdin(struct text *content)
{
    char buffer[1 << 14];
    ssize_t size = 0;
    while ((size = read(STDIN_FILENO, buffer, sizeof buffer)) > 0)
        text_add_bytes(content, buffer, (size_t)size);
    return size == 0;
}

#define HANDED_DOWN "NVCC_SAFE_RUN_"

static const struct xdg_folder {
    enum system_folder which;
    const char *variable;
    const char *under_home;
} xdg_folders[] = {{FOLDER_USER_CONFIG, "XDG_CONFIG_HOME", ".config"},
                   {FOLDER_CACHE, "XDG_CACHE_HOME", ".cache"},
                   {FOLDER_DATA, "XDG_DATA_HOME", ".local/share"}};

static const char *xdg_path(const struct xdg_folder *xdg)
{
    const char *folder = system_env(xdg->variable);
    if (folder && path_is_absolute(folder))
        return folder;
    folder = system_env(str_format(HANDED_DOWN "%s", xdg->variable));
    if (folder)
        return folder;
    const char *home = system_env("HOME");
    return home ? path_join(home, xdg->under_home) : NULL;
}

struct words system_folders_to_hand_down(void)
{
    struct words variables = {0};
    for (size_t i = 0; i < COUNT_OF(xdg_folders); i++) {
        const char *path = xdg_path(&xdg_folders[i]);
        if (path)
            words_add(&variables, str_format(HANDED_DOWN "%s=%s", xdg_folders[i].variable, path));
    }
    return variables;
}

const char *system_folder(enum system_folder which)
{
    for (size_t i = 0; i < COUNT_OF(xdg_folders); i++)
        if (xdg_folders[i].which == which)
            return xdg_path(&xdg_folders[i]);
    if (which == FOLDER_SYSTEM_CONFIG)
        return "/etc";
    return system_env("TMPDIR") ? system_env("TMPDIR") : "/tmp";
}

static const char *read_or_empty(const char *path)
{
    struct text content = {0};
    (void)file_read(path, 1 << 16, &content);
    return text_string(&content);
}

struct ancestors system_ancestors(void)
{
    enum { DEPTH_LIMIT = 64 };
    const char *boot = read_or_empty("/proc/sys/kernel/random/boot_id");
    struct ancestors ancestors = {0};
    struct proc_stat stat = {.parent = getppid()};
    while (ancestors.count < DEPTH_LIMIT && stat.parent > 0 && proc_read(stat.parent, &stat))
        LIST_PUSH(&ancestors, (struct ancestor){stat.name, str_format("%.8s-%d-%s", boot,
                                                                      (int)stat.pid, stat.start)});
    return ancestors;
}

const char *system_boot(void)
{
    return read_or_empty("/proc/sys/kernel/random/boot_id");
}

const char *system_gpu_fingerprint(void)
{
    /* WSL has /dev/dxg. A container sees the host's /proc files, but only its own device nodes. */
    if (!file_exists("/dev/nvidiactl") && !file_exists("/dev/dxg"))
        return NULL;
    uint64_t hash = hash_string(HASH_START, read_or_empty("/proc/driver/nvidia/version"));
    hash = hash_string(hash, system_boot());
    const struct words cards = file_list("/proc/driver/nvidia/gpus");
    hash = hash_string(hash, words_join(&cards, " "));
    const struct words devices = file_list("/dev");
    WORDS_EACH (device, &devices)
        if (str_starts(*device, "nvidia"))
            hash = hash_string(hash, *device);
    return hash_name(hash);
}
